"""A review in an editor, as a dialogue. The client shows each step and sends back a key."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import Any

from recall_ls.app.commands.maintain import review
from recall_ls.app.commands.review_walk import BACK, NEXT, QUIT, Choice, Gauge, Walk
from recall_ls.app.workspace.request import Request
from recall_ls.core.errors import RecallError
from recall_ls.core.text.wording import counted
from recall_ls.lsp.arguments import Arguments
from recall_ls.lsp.places import named_path, named_request, named_start
from recall_ls.lsp.session import Session

_KEPT_REVIEWS = 4
_TAG, _APPLY, _DISCARD = "t", "y", "c"
"""No action has the key that discards, or one press too many would lose all decisions."""
_ASK = "?"
"""The key for Escape at the last question. It leads to another, so that no decision is dropped by accident."""


class _Stage(Enum):
    TAGGING = auto()
    WALKING = auto()
    DISCARDING = auto()
    OVER = auto()


@dataclass
class _Dialogue:
    request: Callable[[], Request]
    within: Path | None
    project: str
    arguments: dict[str, Any]
    """What the commands that it runs need to find the same memory."""

    def start(self, *, offers_tagging: bool) -> None:
        self._walk = Walk(review(self.request(), self.within))
        self._stage = _Stage.TAGGING if offers_tagging and self._walk.review.untagged else _Stage.WALKING

    def answer(self, key: str) -> None:
        step, walk = self.step(with_loads=False), self._walk
        if key not in (step["escape"], *(choice["key"] for choice in step["choices"])):
            raise RecallError(f"That step of the review has no choice {key!r}.")
        if self._stage is _Stage.TAGGING:
            self._stage = _Stage.OVER if key == QUIT else _Stage.WALKING
            if key == _TAG:
                self.start(offers_tagging=False)
        elif self._stage is _Stage.DISCARDING:
            self._stage = _Stage.OVER if key == _DISCARD else _Stage.WALKING
        elif walk.open or key == BACK:
            walk.answer(key)
        else:
            self._stage = _Stage.DISCARDING if key == _ASK else _Stage.OVER

    def step(self, *, with_loads: bool = True) -> dict[str, Any]:
        walk, title = self._walk, f"Review in {self.project}"
        loads = list(map(_as_sentence, walk.gauges())) if with_loads else []
        step: dict[str, Any] = {
            "title": title,
            "text": "",
            "loads": loads,
            "path": None,
            "line": None,
            "number": None,
            "message": "",
        }
        step |= {"total": len(walk.review.items), **self._asking("", [], "")}
        decisions = counted(len(walk.decisions), "decision")
        if self._stage is _Stage.OVER:
            return step
        if self._stage is _Stage.TAGGING:
            prompt = f"Entries are reviewed by their IDs, and {counted(walk.review.untagged, 'entry')} can get one."
            choices = [Choice(_TAG, "Tag them first", "after a preview"), Choice(NEXT, "Go on without them")]
            return step | self._asking(prompt, choices, QUIT, {_TAG: ("recall.initIds", {})})
        if self._stage is _Stage.DISCARDING:
            choices = [Choice(BACK, "Keep them", "go back"), Choice(_DISCARD, "Discard them", "write nothing")]
            return step | self._asking(f"Discard your {decisions}?", choices, BACK)
        if walk.open:
            item = walk.open[0]
            place = {"path": str(item.memory.file.path), "line": item.memory.line + 1, "number": walk.number}
            step |= {"title": f"{title}: {walk.place}", "text": item.detail, **place}
            return step | self._asking(f"Proposed because {item.why} ({item.facts}).", walk.choices(), QUIT)
        if not walk.decisions:
            nothing = " ".join([f"Nothing needs a review in {self.project}.", *(f"{load}." for load in loads)])
            return step | {"message": "No decisions. Nothing was written." if walk.review.items else nothing}
        choices = [
            Choice(_APPLY, "Apply", walk.tally),
            Choice(BACK, "Back", "return to the review"),
            Choice(_DISCARD, "Discard", "write nothing"),
        ]
        apply = "recall.upkeep", {"decisions": [one._asdict() for one in walk.decisions]}
        return step | self._asking(f"Apply {decisions}?", choices, _ASK, {_APPLY: apply})

    def _asking(
        self, prompt: str, choices: Iterable[Choice], escape: str, runs: dict[str, tuple[str, Any]] | None = None
    ) -> dict[str, Any]:
        commands = {
            key: {"command": name, "arguments": self.arguments | own} for key, (name, own) in (runs or {}).items()
        }
        return {
            "prompt": prompt,
            "choices": [one._asdict() | {"run": commands.get(one.key)} for one in choices],
            "escape": escape,
        }


class Reviewing:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._dialogues: dict[str, _Dialogue] = {}
        self._numbers = count(1)

    async def maintain(self, given: Arguments) -> dict[str, Any]:
        request, skip = named_request(self._session, given), given.flag("skipUntagged")
        return await self._session.read(lambda: review(request()).to_json(skip_untagged=skip))

    async def step(self, given: Arguments) -> dict[str, Any]:
        session, name = self._session, given.optional("review", str)
        if name is None:
            root, within = named_start(session, given), given.optional("within", str)
            arguments = {"root": str(root), "memories": given.items("memories", str)}
            folder = named_path(session, within) if within else None
            dialogue = _Dialogue(
                named_request(session, given), folder, session.documents.projects.name(root), arguments
            )
            await session.read(lambda: dialogue.start(offers_tagging=True))
            name = f"review#{next(self._numbers)}"
            self._dialogues = dict([*self._dialogues.items(), (name, dialogue)][-_KEPT_REVIEWS:])
        elif name in self._dialogues:
            dialogue, key = self._dialogues[name], given.required("key", str)
            await session.read(lambda: dialogue.answer(key))
        else:
            raise RecallError("That review has expired, as when the server restarts. Start a new one.")
        return {"review": name, **await session.read(dialogue.step)}


def _as_sentence(gauge: Gauge) -> str:
    collection, path, now, after = gauge
    sentence = f"{collection.name(path)}: {now.used:,} of {now.limit:,} {now.unit}"
    sentence += f" ({now.used - now.limit:,} over)" if now.share > 1 else ""
    later = f"{after.used:,}" if after.unit == now.unit else f"{after.used:,} of {after.limit:,} {after.unit}"
    return sentence if after[:3] == now[:3] else f"{sentence} now, {later} after these decisions"
