"""Answers one call of a hook, for the process and for the MCP server alike."""

import time
from collections.abc import Sequence
from pathlib import Path
from threading import Lock

from recall_ls.app.hook import losses, writes
from recall_ls.app.hook.selection import Selection, select
from recall_ls.app.recall.policy import AssistantPolicy
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.assistants.assistant import Assistant, Call
from recall_ls.core.assistants.events import Compaction, Prompt, Start, Writes
from recall_ls.disk.conversations import Conversation
from recall_ls.disk.paths import absolute
from recall_ls.disk.system import LocalSystem

_SECONDS = 8.0
"""The host gives up at ten seconds, in the plugin and in the docs."""
_MODEL_SECONDS = 2


class Hook:
    def __init__(self, workspace: Workspace, recall: Recall, memories: Sequence[Path]) -> None:
        self._workspace, self._recall, self._memories = workspace, recall, memories
        self._answering = Lock()
        self.last_recall: tuple[AssistantPolicy, str] | None = None
        """Where memory was last recalled, and in which mode."""

    def answer(self, call: Call, default_folder: Path, seconds: float = _SECONDS) -> str:
        """The JSON to print, or nothing. An answer that takes longer is dropped, and does not count as given."""
        if call.event is None:
            return ""
        began, cwd = time.monotonic(), absolute(call.cwd) if call.cwd and "\0" not in call.cwd else default_folder
        with self._answering:
            conversation = Conversation("/".join(filter(None, [call.session, call.subagent])))
            text = self._text(call, cwd, conversation)
            if text and time.monotonic() - began > seconds:
                return ""
            conversation.save()
        return text and call.reply(text)

    def policy(self, assistant: Assistant, folder: Path) -> AssistantPolicy:
        return AssistantPolicy(self._workspace, assistant, folder, self._memories)

    def select(self, policy: AssistantPolicy, prompt: str, conversation: Conversation) -> Selection:
        """Adds what it gives to the conversation."""
        if not any(self._workspace.discovery().holds_memory(one) for one in policy.scope.locations):
            return Selection("", [], "keyword", {})  # A project without memory costs no model and no download.
        memories, relevance = self._recall.relevant(policy.scope, prompt, policy, _MODEL_SECONDS)
        self.last_recall = policy, relevance.mode
        return select(memories, relevance, policy, conversation)

    def warm_up(self, assistant: Assistant, folder: Path) -> None:
        """Reads the files, and has the model and the index made ready, as a first prompt would."""
        self.select(self.policy(assistant, folder), "the first prompt of a session", Conversation(""))

    def _text(self, call: Call, cwd: Path, conversation: Conversation) -> str:
        folder = _project(cwd)
        if isinstance(call.event, Compaction) or (isinstance(call.event, Start) and not call.event.is_resumed):
            conversation.drop(conversation.given)
        match call.event:
            case Prompt(text):
                return self.select(self.policy(call.assistant, folder), text, conversation).text
            case Writes(files):
                written = [one._replace(path=absolute(cwd / one.path)) for one in files]
                return writes.report(self._workspace, written, folder, self._memories, conversation)
            case Start():
                return losses.warning(self._workspace, self.policy(call.assistant, folder))
        return ""


def _project(cwd: Path) -> Path:
    """Outside git, a subfolder that the shell has entered would be another project."""
    system = LocalSystem()
    session = absolute(system.variable("CLAUDE_PROJECT_DIR") or cwd)
    return session if session in cwd.parents and not system.git_top(cwd) else cwd
