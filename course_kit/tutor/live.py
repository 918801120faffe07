"""Cards that stay true: each is changed where it stands in the notebook when its subject does."""

from collections.abc import Callable

from IPython import get_ipython
from IPython.display import DisplayHandle, display

from .cards import Card

Maker = Callable[[], Card | None]  # The card as things stand, or None once there is nothing to say.


class LiveCards:
    def __init__(self) -> None:
        self.shown: dict[DisplayHandle, tuple[Maker, Card]] = {}

    def show(self, make: Maker) -> None:
        card = make()
        if card and hasattr(get_ipython(), "kernel"):
            self.shown[display(card, display_id=True)] = make, card
        elif card:  # A terminal cannot change what it has printed.
            display(card)

    def refresh(self) -> None:
        for handle, (make, before) in list(self.shown.items()):
            if (card := make()) is None:
                handle.update({"text/plain": ""}, raw=True)
                del self.shown[handle]
            elif card != before:
                handle.update(card)
                self.shown[handle] = make, card
