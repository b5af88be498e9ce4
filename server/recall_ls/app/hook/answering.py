"""Answers one event, for the process and for the MCP server alike."""

import json
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Lock

from recall_ls.app.hook import losses, writes
from recall_ls.app.hook.events import Event, Kind, read_event
from recall_ls.app.hook.selection import Selection, select
from recall_ls.app.recall.policy import CallerPolicy
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.callers import CALLERS, Caller, caller_of
from recall_ls.disk.conversations import Conversation
from recall_ls.disk.system import LocalSystem

_SECONDS = 8.0
"""The host gives up at ten seconds, in the plugin and in the docs."""
_MODEL_SECONDS = 2


def caller_for(host: str | None, raw: Mapping[str, object]) -> Caller:
    if host and host not in CALLERS:
        raise RecallError(f"There is no host {host!r}. Name one of {', '.join(CALLERS)}.")
    return CALLERS[host] if host else caller_of(LocalSystem(), raw)


class Hook:
    def __init__(self, workspace: Workspace, recall: Recall, memories: Sequence[Path]) -> None:
        self._workspace, self._recall, self._memories = workspace, recall, memories
        self._answering = Lock()
        self.last_recall: tuple[CallerPolicy, str] | None = None
        """Where memory was last recalled, and in which mode."""

    def answer(
        self, raw: Mapping[str, object], host: str | None, default_folder: Path, seconds: float = _SECONDS
    ) -> str:
        """The JSON to print, or nothing. An answer that takes longer is dropped, and does not count as given."""
        began, event, caller = time.monotonic(), read_event(raw, default_folder), caller_for(host, raw)
        if event.kind is None or (event.kind is Kind.WRITE and not event.writes):
            return ""
        with self._answering:
            conversation = Conversation(event.conversation)
            output = self._output(event, caller, conversation)
            if output and time.monotonic() - began > seconds:
                return ""
            conversation.save()
        return json.dumps(output) if output else ""

    def policy(self, caller: Caller, folder: Path) -> CallerPolicy:
        return CallerPolicy(self._workspace, caller, folder, self._memories)

    def select(self, policy: CallerPolicy, prompt: str, conversation: Conversation) -> Selection:
        """Adds what it gives to the conversation."""
        if not any(self._workspace.discovery().holds_memory(one) for one in policy.scope.locations):
            return Selection("", [], "keyword", {})  # A project without memory costs no model and no download.
        memories, relevance = self._recall.relevant(policy.scope, prompt, policy, _MODEL_SECONDS)
        self.last_recall = policy, relevance.mode
        return select(self._workspace, memories, relevance, policy, conversation)

    def warm_up(self, caller: Caller, folder: Path) -> None:
        """Reads the files, and has the model and the index made ready, as a first prompt would."""
        self.select(self.policy(caller, folder), "the first prompt of a session", Conversation(""))

    def _output(self, event: Event, caller: Caller, conversation: Conversation) -> dict[str, object]:
        text = ""
        if event.kind in (Kind.START, Kind.COMPACTION) and not event.is_resumed:
            conversation.drop(conversation.given)
        if event.kind is Kind.START:
            line = losses.warning(self._workspace, self.policy(caller, event.folder))
            return {"systemMessage": line} if line else {}
        if event.kind is Kind.WRITE:
            text = writes.report(self._workspace, event.writes, event.folder, self._memories, conversation)
        if event.kind is Kind.PROMPT and event.prompt.strip():
            text = self.select(self.policy(caller, event.folder), event.prompt, conversation).text
        return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": text}} if text else {}
