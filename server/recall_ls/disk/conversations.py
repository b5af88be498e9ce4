"""What the hook has given in each conversation. It is a cache: a loss costs a repetition, and no more.

It holds digests, and for some assistants the lines that the user has yet to be shown.
"""

import hashlib
import json
import os
import time
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from recall_ls.disk.user_folders import cache_folder

VERSION = 2
MOST_DIGESTS = 2000
MOST_CONVERSATIONS = 200
_MOST_SECONDS = 30 * 86_400


def digest(*parts: object) -> str:
    return hashlib.blake2b(ascii([str(part) for part in parts]).encode(), digest_size=10).hexdigest()


class Conversation:
    """One without a name remembers nothing."""

    def __init__(self, name: str) -> None:
        self._file = cache_folder() / "conversations" / f"{digest(name)}.json" if name else None
        self.given: dict[str, str] = {}
        """Oldest first, each with the digest of the place that it is from."""
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            if self._file and (stored := json.loads(self._file.read_bytes()))["version"] == VERSION:
                self.given = {key: place for key, place in stored["given"].items() if isinstance(place, str)}
        self._stored = dict(self.given)

    def add(self, digests: Iterable[str], place: str = "") -> None:
        self.given |= dict.fromkeys(digests, place)

    def drop(self, places: Container[str], but: Container[str] = ()) -> None:
        self.given = {key: place for key, place in self.given.items() if place not in places or key in but}

    @property
    def has_changed(self) -> bool:
        return self.given != self._stored

    def save(self) -> bool:
        """Whether the next call will know what this one does."""
        if self._file is None or not self.has_changed:
            return self._file is not None
        try:
            self._file.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._file.parent.mkdir(0o700, exist_ok=True)
            draft = self._file.with_suffix(f".{os.urandom(4).hex()}")
            with open(draft, "x", encoding="ascii", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
                stream.write(json.dumps({"version": VERSION, "given": dict(list(self.given.items())[-MOST_DIGESTS:])}))
            draft.replace(self._file)
        except OSError:
            return False
        if not self._stored:
            prune(self._file.parent)
        return True


class Reply(NamedTuple):
    """An answer that does not count as given yet. The process that passes it on to the host settles it."""

    text: str
    conversation: str
    given: dict[str, str] | None
    """All that the conversation then has, if that is news."""
    is_hold: bool


def settle(reply: Reply) -> bool:
    """Whether to pass it on. A hold that cannot be noted would hold the command each time."""
    if reply.given is None:
        return True
    conversation = Conversation(reply.conversation)
    conversation.given = reply.given
    return conversation.save() or not reply.is_hold


def prune(folder: Path) -> None:
    """Keeps the newest files of a cache."""
    with suppress(OSError):
        files = sorted(((file.stat().st_mtime, file.name) for file in os.scandir(folder)), reverse=True)
        for place, (modified, name) in enumerate(files):
            if place >= MOST_CONVERSATIONS or time.time() - modified > _MOST_SECONDS:
                (folder / name).unlink()
