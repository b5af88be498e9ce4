"""The commands of a review."""

from typing import Any

from recall_ls.app.commands.maintain import review
from recall_ls.app.commands.review_dialogue import APPLY, TAG, Dialogue
from recall_ls.app.commands.review_walk import Choice
from recall_ls.lsp.arguments import Arguments
from recall_ls.lsp.kept import Kept
from recall_ls.lsp.places import named_path, named_request, named_start
from recall_ls.lsp.session import Session


class Reviewing:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._dialogues = Kept[tuple[Dialogue, dict[str, Any]]]("review")
        """Each with the arguments by which the commands that it runs find the same memory."""

    async def maintain(self, given: Arguments) -> dict[str, Any]:
        request, skip = named_request(self._session, given), given.flag("skipUntagged")
        return await self._session.read(lambda: review(request()).to_json(skip_untagged=skip))

    async def step(self, given: Arguments) -> dict[str, Any]:
        name = given.optional("review", str) or await self._start(given)
        dialogue, place = self._dialogues.get(given.command, name)
        if given.optional("review", str):
            await self._session.read(lambda: dialogue.answer(given.required("key", str)))
        for path, line in reversed(dialogue.opened):
            self._session.window.open(path, line)

        def run(choice: Choice) -> dict[str, Any] | None:
            if choice.key == APPLY:
                decisions = [one.to_json() for one in dialogue.decisions]
                return {"command": "recall.upkeep", "arguments": place | {"decisions": decisions}}
            return {"command": "recall.initIds", "arguments": place} if choice is TAG else None

        choices = [choice._asdict() | {"run": run(choice)} for choice in dialogue.step.choices]
        return dialogue.step._asdict() | {"review": name, "choices": choices}

    async def _start(self, given: Arguments) -> str:
        session, root, within = self._session, named_start(self._session, given), given.optional("within", str)
        request, project = named_request(session, given), session.documents.projects.name(root)
        dialogue = await session.read(
            lambda: Dialogue(request, named_path(session, within) if within else None, project)
        )
        return self._dialogues.add(
            given.command, (dialogue, {"root": str(root), "memories": given.items("memories", str)})
        )
