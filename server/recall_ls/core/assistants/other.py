"""Any other assistant. It gets only the project's memory. Claude Code's input has no `timestamp`."""

from recall_ls.core.assistants.assistant import Assistant

ASSISTANT = Assistant("other", has_sent=lambda system, given: "timestamp" in given)
