"""A review in an editor, from the offer to tag to the last confirmation. The client shows each step and sends a key."""

from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.commands.maintain import review
from recall_ls.app.commands.review_walk import BACK, NEXT, OPEN, QUIT, Choice, Walk
from recall_ls.app.workspace.request import Request
from recall_ls.core.errors import RecallError
from recall_ls.core.plans.actions import Decision
from recall_ls.core.text.wording import counted

TAG = Choice("t", "Tag them first", "after a preview")
APPLY = "y"
"""The client carries these two out, as the commands that they are, before it sends the key."""

_DISCARD = "c"
"""No action has this key, or one press too many would lose all decisions."""
_ASK = "?"
"""Escape at the last question leads to another, so that no decision is dropped by accident."""


class Step(NamedTuple):
    title: str
    prompt: str = ""
    choices: Sequence[Choice] = ()
    """The review is over when there are none."""
    escape: str = ""
    loads: Sequence[str] = ()
    text: str = ""
    path: str | None = None
    line: int | None = None
    number: int | None = None
    total: int = 0
    message: str = ""


class Dialogue:
    def __init__(self, request: Callable[[], Request], within: Path | None, project: str) -> None:
        self.decisions: list[Decision] = []
        self.opened: Sequence[tuple[Path, int]] = ()
        """The places to show once it is over. A review ends at an item that the user opens, to let them edit it."""
        self._steps = self._run(request, within, project)
        self.step = next(self._steps)

    def answer(self, key: str) -> None:
        if key not in (self.step.escape, *(choice.key for choice in self.step.choices)):
            raise RecallError(f"That step of the review has no choice {key!r}.")
        try:
            self.step = self._steps.send(key)
        except StopIteration:
            self.step = Step(self.step.title)

    def _run(self, request: Callable[[], Request], within: Path | None, project: str) -> Generator[Step, str, None]:
        title, found = f"Review in {project}", review(request(), within)
        if found.untagged:
            prompt = f"Entries are reviewed by their IDs, and {counted(found.untagged, 'entry')} can get one."
            key = yield Step(title, prompt, [TAG, Choice(NEXT, "Go on without them")], QUIT)
            if key == QUIT:
                return
            found = review(request(), within)
        walk, opened = Walk(found), None
        while walk.open or walk.decisions:
            step = Step(title, loads=[one.sentence for one in walk.gauges()], total=len(found.items))
            if walk.open:
                item = walk.open[0]
                key = yield _about_item(step, walk)
                opened = item if key == OPEN else None
                walk.answer(QUIT if opened else key)
                continue
            self.decisions, decisions = walk.decisions, counted(len(walk.decisions), "decision")
            discard = Choice(_DISCARD, "Discard", "write nothing")
            choices = [Choice(APPLY, "Apply", walk.tally), Choice(BACK, "Back", "return to the review"), discard]
            key = yield step._replace(prompt=f"Apply {decisions}?", choices=choices, escape=_ASK)
            if key == BACK:
                walk.answer(BACK)
            elif key == _ASK:
                choices = [Choice(BACK, "Keep them", "go back"), discard]
                key = yield step._replace(prompt=f"Discard your {decisions}?", choices=choices, escape=BACK)
            if key != BACK:
                break
        self.opened = opened.places if opened else []
        if walk.decisions or opened:
            return
        nothing = [f"Nothing needs a review in {project}.", *(f"{one.sentence}." for one in walk.gauges())]
        said = ["No decisions. Nothing was written."] if found.items else nothing
        yield Step(title, message=" ".join([*said, *found.unread]))


def _about_item(step: Step, walk: Walk) -> Step:
    item = walk.open[0]
    return step._replace(
        title=f"{step.title}: {walk.place}",
        prompt=f"{item.why.capitalize()} ({item.facts}).",
        choices=list(walk.choices()),
        escape=QUIT,
        text=item.detail,
        path=str(item.memory.file.path),
        line=item.line + 1,
        number=walk.number,
    )
