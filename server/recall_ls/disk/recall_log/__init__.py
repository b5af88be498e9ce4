"""The record of what the hook gave in each conversation. It holds no prompt, command, output or text of a memory."""

from recall_ls.disk.recall_log.recording import Given, record

__all__ = ["Given", "record"]
