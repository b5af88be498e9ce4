"""What the hook has given in each conversation. It is a cache of digests: a loss costs a repetition, and no more."""

import hashlib
import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress

from recall_ls.disk.user_folders import cache_folder

VERSION = 1
MOST_DIGESTS = 2000
MOST_CONVERSATIONS = 200
_MOST_SECONDS = 30 * 86_400


def digest(*parts: object) -> str:
    return hashlib.blake2b(ascii([str(part) for part in parts]).encode(), digest_size=10).hexdigest()


class Conversation:
    """One without a name remembers nothing."""

    def __init__(self, name: str) -> None:
        self._file = cache_folder() / "conversations" / f"{digest(name)}.json" if name else None
        self.given: dict[str, None] = {}
        """Oldest first."""
        with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
            if self._file and (stored := json.loads(self._file.read_bytes()))["version"] == VERSION:
                self.given = dict.fromkeys(one for one in stored["given"] if isinstance(one, str))
        self._stored = set(self.given)

    def add(self, digests: Iterable[str]) -> None:
        self.given |= dict.fromkeys(digests)

    def drop(self, digests: Iterable[str]) -> None:
        for one in list(digests):
            del self.given[one]

    def save(self) -> None:
        if self._file is None or self.given.keys() == self._stored:
            return
        with suppress(OSError):
            self._file.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._file.parent.mkdir(0o700, exist_ok=True)
            draft = self._file.with_suffix(f".{os.urandom(4).hex()}")
            with open(draft, "x", encoding="ascii", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
                json.dump({"version": VERSION, "given": list(self.given)[-MOST_DIGESTS:]}, stream)
            draft.replace(self._file)
            if not self._stored:
                files = sorted(((file.stat().st_mtime, file) for file in self._file.parent.iterdir()), reverse=True)
                for place, (modified, file) in enumerate(files):
                    if place >= MOST_CONVERSATIONS or time.time() - modified > _MOST_SECONDS:
                        file.unlink()
