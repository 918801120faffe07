"""A lesson's last step: one button saves the notebook and checks it, and another gives the file."""

import sys
from pathlib import Path

from IPython import get_ipython

from ..course import Course
from ..i18n import N_, _
from ..submission.preview import preview_card
from ..tutor.cards import AMBER, Card
from .panel import Panel, Request, View

IN_COLAB = N_("To get the file, choose File ▸ Download ▸ Download .ipynb. Hand in that file.")
BY_HAND = N_("Save the notebook first, with Ctrl+S. The file to hand in is {path}.")


def hand_in(course: Course, lesson: str) -> Panel:
    folder = Path(getattr(get_ipython(), "starting_dir", ""))  # Whatever %cd has done since.
    card: Card | None = None

    def respond(request: Request) -> View:
        nonlocal card
        name = request.get("notebook")  # Known where the browser can save and download it.
        path = folder / Path(name or f"{lesson}.ipynb").name
        if request.get("action") == "check":
            card = preview_card(path, course)
        elif request.get("action") == "changed":
            card = Card(_("Your notebook has changed."), _("Check it again."), color=AMBER)
        verdict = card._repr_html_() if card else ""
        if not name:
            notice = _(IN_COLAB) if "google.colab" in sys.modules else _(BY_HAND, path=path)
            return View(verdict=verdict, notice=notice, buttons={"check": _("Check my notebook")})
        buttons = {"check": _("Save and check my notebook")}
        if card:
            buttons["download"] = _("Download {name}", name=path.name)
        return View(verdict=verdict, buttons=buttons)

    still = Card(_("Hand in."), _("In Jupyter, a button here saves and checks your notebook."))
    return Panel(_("Hand in."), respond, still._repr_html_())
