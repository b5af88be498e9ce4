"""What git last said of the paths and claims in a memory folder. Their words are there only as digests."""

import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.memory.claims.values import Evidence
from recall_ls.core.memory.project_paths import Gone
from recall_ls.disk.conversations import digest, prune
from recall_ls.disk.user_folders import cache_folder

VERSION = 1


class Facts(NamedTuple):
    head: str = ""
    """The mark of the commit that they are true of."""
    memory: str = ""
    """A digest of the files whose questions they answer."""
    time: float = 0
    is_late: bool = False
    gone: Mapping[str, Gone] = {}
    refuted: Mapping[str, Evidence] = {}


class KnownFacts:
    def __init__(self, folder: Path, project: Path) -> None:
        self._file = _folder() / f"{digest(folder, project)}.json"
        self.lock = cache_folder() / "locks" / f"facts-{self._file.stem[:2]}.lock"

    def read(self) -> Facts:
        """Nothing is known from a file that is missing, damaged or of another version."""
        with suppress(OSError, ValueError, TypeError, AttributeError, RecursionError):
            version, head, memory, time, is_late, gone, refuted = json.loads(self._file.read_bytes())
            if version == VERSION:
                gone = {key: Gone(str(a), str(b), str(c) if c else None) for key, (a, b, c) in gone.items()}
                refuted = {key: Evidence(*map(str, one)) for key, one in refuted.items()}
                return Facts(head, memory, float(time), bool(is_late), gone, refuted)
        return Facts()

    def prepare(self) -> bool:
        """Whether there is a place to keep them."""
        with suppress(OSError):
            self._file.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._file.parent.mkdir(0o700, exist_ok=True)
        return os.access(self._file.parent, os.W_OK)

    def write(self, facts: Facts) -> None:
        draft = self._file.with_suffix(f".{os.urandom(4).hex()}")
        with open(draft, "x", encoding="ascii", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
            json.dump([VERSION, *facts], stream)
        draft.replace(self._file)
        prune(self._file.parent)


def clear_facts() -> None:
    """Which files were asked about tells a little of what memory said."""
    shutil.rmtree(_folder(), ignore_errors=True)


def _folder() -> Path:
    return cache_folder() / "facts"
