"""How often and how lately the hook has given a topic."""

from datetime import datetime
from typing import NamedTuple

from recall_ls.core.text.wording import counted, days_ago


class Usage(NamedTuple):
    conversations: int
    """A subagent counts with its parent."""
    last: datetime

    def text(self, now: datetime) -> str:
        return f"given in {counted(self.conversations, 'conversation')}, last {self._ago(now)}"

    def brief(self, now: datetime) -> str:
        """For a row of a list."""
        return f"given {self.conversations}×, {self._ago(now)}"

    def _ago(self, now: datetime) -> str:
        return days_ago(max(0, (now - self.last).days))
