"""A person's row: for each lesson, the one piece of work that counts."""

from dataclasses import replace
from hashlib import sha256

from ...i18n import _
from ...publish.grades import is_graded, number
from ...students import ExerciseResult, LessonResult
from .credit import Piece
from .facts import Decision, IdentityQuestion
from .identity import Person, has_work


def choose(
    person: Person, pieces: list[Piece], answers: dict[str, Decision]
) -> tuple[LessonResult, IdentityQuestion | None]:
    """The piece that can earn most, whichever came first. Ask if anything is lost with the rest."""
    if len(pieces) == 1:
        return pieces[0].lesson, None
    best, *rest = sorted(pieces, key=_merit, reverse=True)
    rivals = [piece for piece in rest if _adds_to(best, piece)]
    contents = sorted((p.account.id, [e.answer for e in p.lesson.exercises]) for p in pieces)
    id = f"copy/{best.lesson.lesson}/{sha256(ascii(contents).encode()).hexdigest()[:12]}"
    question = None
    if id in answers:
        best = next(piece for piece in pieces if piece.account.id == answers[id].option)
    elif rivals:
        copies = ", ".join(piece.account.id for piece in (best, *rivals))
        reason = _("This lesson came in different versions: {copies}. Which counts?", copies=copies)
        usable = [best, *(piece for piece in rivals if is_graded(piece.lesson))]
        options = {piece.account.id: _option(piece) for piece in usable}
        keys = tuple(piece.key for piece in rivals)
        question = IdentityQuestion(id, reason, (person.row,), (best.key,), options, rivals=keys)
    lesson = best.lesson
    for piece in (piece for piece in pieces if piece is not best):
        note = _(
            "It also came as {other}; {name} counts.", other=piece.account.id, name=best.account.id
        )
        exercises = tuple(_marked(e, piece.lesson) for e in lesson.exercises)
        lesson = replace(lesson, exercises=exercises, notes=(*lesson.notes, note))
    return lesson, question


def _automatic(lesson: LessonResult) -> float:
    return sum(e.score or 0 for e in lesson.exercises if not e.written)


def _merit(piece: Piece) -> tuple[object, ...]:
    """A written answer counts in full, so that marking it never changes which copy counts."""
    lesson = piece.lesson
    written = sum(e.max_score for e in lesson.exercises if e.written and e.attempted)
    usable = is_graded(lesson) and has_work(lesson)
    points = _automatic(lesson) + written
    return usable, not piece.in_doubt, points, lesson.submitted, -piece.account.arrival


def _twin(exercise: ExerciseResult, lesson: LessonResult) -> ExerciseResult | None:
    same = (e for e in lesson.exercises if (e.id, e.answer) == (exercise.id, exercise.answer))
    return next(same, None) if is_graded(lesson) else None


def _adds_to(best: Piece, other: Piece) -> bool:
    """Whether it holds an answer or a mark that the best lacks, or came later and is unread."""
    if not set(other.lesson.adjustments) <= set(best.lesson.adjustments):
        return True
    if not is_graded(other.lesson):
        return other.lesson.status != "ok" and other.account.arrival > best.account.arrival
    scores = {exercise.id: exercise.score for exercise in best.lesson.exercises}
    for exercise in (exercise for exercise in other.lesson.exercises if exercise.attempted):
        if twin := _twin(exercise, best.lesson):
            if len({exercise.score, twin.score} - {None}) > 1:
                return True
        elif exercise.written or (exercise.score or 0) > (scores.get(exercise.id) or 0):
            return True
    return False


def _marked(exercise: ExerciseResult, other: LessonResult) -> ExerciseResult:
    """With the mark and comment that the same answer was given in another copy."""
    if not (twin := _twin(exercise, other)):
        return exercise
    marked = twin if exercise.score is None and twin.score is not None else exercise
    return replace(marked, comment=exercise.comment or twin.comment)


def _option(piece: Piece) -> str:
    points = number(_automatic(piece.lesson))
    return _("Count {name} ({points} automatic points)", name=piece.account.id, points=points)


def not_handed_in(like: LessonResult) -> LessonResult:
    """The lesson for somebody who has no account."""
    exercises = tuple(
        ExerciseResult(e.id, e.title, 0.0, e.max_score, e.written, attempted=False)
        for e in like.exercises
    )
    return LessonResult(like.lesson, like.title, like.lang, False, "ok", exercises, settled=True)
