"""Answers one call of a hook, for the process and for the MCP server alike."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from copy import copy
from datetime import datetime
from functools import lru_cache, partial
from pathlib import Path
from threading import Lock, RLock

from recall_ls.app.hook import losses, neighbours, shared_index, writes
from recall_ls.app.hook.given import Given
from recall_ls.app.hook.rendering import note_of
from recall_ls.app.hook.selection import Selection, hold, select, weigh
from recall_ls.app.hook.shortlist import parts, shortlist
from recall_ls.app.hook.sight import Sight
from recall_ls.app.hook.situation import Steps, files_at, guarding, steps_for
from recall_ls.app.recall.candidates import candidates_in
from recall_ls.app.recall.passages import passages_of
from recall_ls.app.recall.policy import AssistantPolicy
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.versions import keep_versions
from recall_ls.core.assistants.assistant import NEWEST, Answer, Assistant, Call
from recall_ls.core.assistants.events import Compaction, Prompt, Start, Step, ToolCall, ToolResult, TurnEnd
from recall_ls.core.assistants.registry import ASSISTANTS
from recall_ls.core.assistants.transcript import Context, context_of
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import listed
from recall_ls.disk import recall_log
from recall_ls.disk.background import in_thread
from recall_ls.disk.conversations import Conversation, Reply, digest, settle
from recall_ls.disk.kept_look import KeptLook
from recall_ls.disk.last_calls import note_call
from recall_ls.disk.paths import absolute, real
from recall_ls.disk.relay import HOOK_SECONDS
from recall_ls.disk.settings_files import user_configs
from recall_ls.disk.system import LocalSystem
from recall_ls.disk.transcripts import last_lines, newest_beside

SHORTLIST = "shortlist"
_PATIENCE = 0.2
"""The share of a call's time for which it waits until all of a large folder has been read."""
_LOCKS = 64
"""The steps of one conversation take turns. Two conversations seldom have the same lock."""
_STOP_SECONDS = 5
_FORK = "fork"
_UNSHOWN, _MOST_UNSHOWN = "unshown", 12

_Event = Prompt | ToolCall | ToolResult


class Hook:
    def __init__(self, workspace: Workspace, recall: Recall, memories: Sequence[Path]) -> None:
        self._workspace, self._recall, self._memories = workspace, recall, memories
        self._reading, self._hurrying = RLock(), Lock()
        self._answering = [Lock() for _ in range(_LOCKS)]
        self._looks = lru_cache(4)(lambda assistant, folder: KeptLook(partial(self._look, assistant, folder)))
        self._is_new = True
        self.last_recall: tuple[Path, str] | None = None
        """In which project memory was last recalled, and in which mode. That may be `SHORTLIST`."""

    def answer(
        self, call: Call, default_folder: Path, seconds: float = HOOK_SECONDS, settle: Callable[[Reply], bool] = settle
    ) -> str:
        """The JSON to print, or nothing. An answer that takes longer is dropped, and does not count as given."""
        note_call(call.assistant.id)
        if call.event is None:
            return ""
        began, cwd = time.monotonic(), default_folder
        if call.cwd and "\0" not in call.cwd:
            cwd = absolute(call.cwd if call.cwd.startswith("~") else cwd / call.cwd)
        if call.transcript and (completed := call.dialect.completed):
            call = completed(call, last_lines(call.transcript, call.dialect.read_line))
        name = "/".join(filter(None, [call.session, call.subagent]))
        with self._answering[hash(name) % _LOCKS]:
            conversation = Conversation(name)
            folder = _project(cwd, Conversation(call.session) if call.subagent else conversation)
            answer, selection = self._answer(call, cwd, folder, conversation, began + seconds * _PATIENCE)
            self.last_recall = (folder, selection.mode) if selection.mode else self.last_recall
            conversation.add([digest("project", folder)])
            if any(answer) and time.monotonic() - began > seconds:
                return ""
            message = answer.for_user or _announced(selection)
            message = _kept_for_turn_end(message, call, conversation) if call.dialect.shows_at_turn_end else message
            text = call.reply(answer._replace(for_user=message))
            if not settle(
                Reply(text, name, conversation.given if conversation.has_changed else None, selection.is_hold)
            ):
                return ""
        if selection.added or (isinstance(call.event, Prompt) and selection.mode):
            _record(call, folder, selection, self._workspace.now())
        return text

    def sight(self, assistant: Assistant, folder: Path) -> Sight:
        with self._reading:
            sight = self._looks(assistant.id, folder).get()
        self._give_way()
        self._recall.refresh(sight.memories.collections)
        return sight

    def warm_up(self, assistant: Assistant, folder: Path) -> None:
        """Reads the files, and has the model and the index made ready, as a first prompt would."""
        with self._reading:
            if (sight := self.sight(assistant, folder)).units:
                weigh(self._recall, sight, Steps([Step("prompt", "the first prompt of a session")]), folder)

    def finish(self) -> None:
        """The interpreter must not end while a thread is inside the model."""
        if self._reading.acquire(timeout=_STOP_SECONDS):
            self._reading.release()

    def _give_way(self) -> None:
        """Neither further reading, nor git, nor the model competes with a shortlist."""
        with self._hurrying:
            pass

    def _policy(self, assistant: Assistant, folder: Path) -> AssistantPolicy:
        return AssistantPolicy(self._workspace, assistant, folder, self._memories)

    def _look(self, assistant: str, folder: Path) -> Sight:
        policy = self._policy(ASSISTANTS[assistant], folder)
        if self._is_new:
            self._is_new = False
            for part in parts(map(self._workspace.collection, policy.scope.locations)):
                self._give_way()
                passages_of(part)
        return Sight(policy, candidates_in(self._workspace, policy.scope, policy), self._workspace.now)

    def _answer(
        self, call: Call, cwd: Path, folder: Path, conversation: Conversation, until: float
    ) -> tuple[Answer, Selection]:
        event = call.event
        if isinstance(event, TurnEnd):
            return Answer(), Selection()
        is_due = shared_index.is_due(call, conversation, has_lost=_forget_what_was_lost(call, conversation))
        index = shared_index.text(self._workspace, self._policy(call.assistant, folder), conversation) if is_due else ""
        if isinstance(event, _Event):
            written = event.writes if isinstance(event, ToolResult) else ()
            placed = [one._replace(path=absolute(cwd / one.path)) for one in written]
            report = writes.report(self._workspace, placed, folder, self._memories, conversation)
            for location in {at for one in placed for at in self._workspace.names_of(real(one.path))}:
                keep_versions(self._workspace, location, begin=True)
            close = placed and neighbours.report(self.sight(call.assistant, folder), placed, conversation)
            selection = self._selection(call, event, cwd, folder, conversation, until)
            return Answer("\n\n".join(filter(None, [index, report, close or "", selection.text]))), selection
        if not isinstance(event, Start):
            return Answer(index), Selection()
        conversation.add([_FORK] * (event.source == _FORK))
        policy = self._policy(call.assistant, folder)
        self._recall.refresh(list(map(self._workspace.collection, policy.scope.locations)))  # For the first prompt.
        return Answer(index, losses.warning(self._workspace, policy)), Selection()

    def _selection(
        self, call: Call, event: _Event, cwd: Path, folder: Path, conversation: Conversation, until: float
    ) -> Selection:
        """From all of the memory if that is ready by `until`, or else from a shortlist. The reading then goes on."""
        whole, draft = Future[Selection](), copy(conversation)
        draft.given = dict(conversation.given)

        def from_all() -> None:
            try:
                with self._reading:
                    whole.set_result(_chosen(self._recall, self.sight(call.assistant, folder), call, event, cwd, draft))
            except BaseException as error:
                whole.set_exception(error)

        in_thread(from_all)
        if not wait([whole], until - time.monotonic()).done:
            with self._hurrying:
                sight = shortlist(self._workspace, self._policy(call.assistant, folder), event.step, cwd)
                if sight and not whole.done():
                    return _chosen(_by_keywords(), sight, call, event, cwd, conversation)._replace(mode=SHORTLIST)
        selection, conversation.given = whole.result(), draft.given
        return selection


class Silence:
    """Some hosts show a hook's standard error at each prompt. `--explain` and `recall status` have the reasons."""

    def notice(self, message: str) -> None: ...

    def progress(self, title: str, done: int, total: int) -> None: ...


def _by_keywords() -> Recall:
    (workspace := Workspace()).configure({"model": "off"})
    return Recall(workspace, Silence(), wait=False)


def _chosen(
    recall: Recall, sight: Sight, call: Call, event: _Event, cwd: Path, conversation: Conversation
) -> Selection:
    step = event.step
    is_command = isinstance(event, ToolCall) and step.kind == "command"
    guards = guarding(sight, step.command) if is_command else {}
    if not (guards if is_command else sight.units):
        return Selection()  # So a project without memory costs no model and no download.
    if opened := sight.memory_files(files_at(step.paths, cwd)):
        for unit in (one for one in sight.topics if one.memory.file.path in opened and not step.error):
            Given(conversation, Context()).add(note_of(sight, unit, None))
        return Selection()
    context = _context(call, is_fork=_FORK in conversation.given)
    given = Given(conversation, context)
    if guards:
        return hold(recall, sight, guards, given)
    steps = steps_for(step, context.steps, given.is_judged, has_lost_memory=given.has_lost_memory)
    steps = steps._replace(new=[call.task, *steps.new]) if call.task and not given.is_judged(call.task) else steps
    return select(sight, weigh(recall, sight, steps, cwd), Given.nothing() if step.kind == "subagent" else given)


def _forget_what_was_lost(call: Call, conversation: Conversation) -> bool:
    """Whether anything was. What the assistant has kept through a cut is in its transcript, and is not given again."""
    event, cuts = call.event, [digest("cut", call.cut)] if call.cut else []
    is_new = isinstance(event, Start) and event.source not in ("resume", _FORK)
    # When Codex compacts as it resumes, two events show the same cut.
    has_lost = is_new or (cuts[0] not in conversation.given if cuts else isinstance(event, Compaction))
    if has_lost:
        conversation.given = {key: value for key, value in conversation.given.items() if key == _UNSHOWN}
    conversation.add(cuts)
    return has_lost


def _kept_for_turn_end(message: str, call: Call, conversation: Conversation) -> str:
    """The end of a turn gets all the messages of that turn."""
    lines = [*conversation.given.pop(_UNSHOWN, "").splitlines(), *message.splitlines()]
    unshown = "\n".join(list(dict.fromkeys(lines))[:_MOST_UNSHOWN])
    if isinstance(call.event, TurnEnd):
        return unshown
    conversation.add([_UNSHOWN] * bool(unshown), unshown)
    return message


def _project(cwd: Path, conversation: Conversation) -> Path:
    """The one where the session began. The shell may have moved on, into a submodule or any other folder."""
    known = (folder for folder in reversed(cwd.parents) if digest("project", folder) in conversation.given)
    return absolute(LocalSystem().variable("CLAUDE_PROJECT_DIR") or next(known, cwd))


def _context(call: Call, *, is_fork: bool) -> Context:
    if (path := call.transcript) is None:
        return Context()
    read = partial(last_lines, read_line=call.dialect.read_line)
    return context_of(read(path) or (read(newest_beside(path)) if is_fork or path.name == NEWEST else []))


def _announced(selection: Selection) -> str:
    names = listed(note.name for _, note in selection.added)
    if not (names and all(config.values.get("show_recalled", True) for config in user_configs().values())):
        return ""
    return f"Recalled: {names}{' (the command was held once)' * selection.is_hold}"


def _record(call: Call, folder: Path, selection: Selection, now: datetime) -> None:
    given = [
        recall_log.Given(
            one.unit.memory.file.path,
            one.unit.line,
            one.unit.id,
            "guard" if selection.is_hold else "pointer" if note.is_pointer else "text",
            one.step,
            mask_secrets(str(one.fired.trigger)) if one.fired else "",
            one.score,
        )
        for one, note in selection.added
    ]
    is_task = isinstance(call.event, ToolCall) and not selection.is_hold
    recall_log.record(folder, call.assistant.id, call.session, "task" if is_task else call.subagent, given, now)
