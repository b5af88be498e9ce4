"""Keeps a file's age through our bookkeeping.

Where we write, the file keeps its time. Where an editor saves for us it cannot, so `ages.json` in the state folder
has the time by a digest of the text.
"""

import json
import time
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from recall_ls.core.files.file import Content
from recall_ls.disk.drafts import drafted
from recall_ls.disk.footprint import depend_on
from recall_ls.disk.reader import MIB, FileCache
from recall_ls.disk.user_folders import state_folder

FORMAT = 1
MOST_TEXTS = 2000
_DAY = 86_400

_Ages = dict[str, dict[str, float]]
"""By a text's length, which spares most texts the digest, and then by its digest."""

_cache = FileCache()


def kept_time(modified: float) -> float | None:
    """A second later: editors, assistants and sync programs tell by the time that a file has changed."""
    return modified + 1 if modified + 1 < time.time() else None


def aged(content: Content | None, ages: _Ages) -> Content | None:
    if content and (known := ages.get(str(len(content.text)))) and (modified := known.get(_digest(content.text))):
        return content._replace(modified=min(modified, content.modified))
    return content


def noted_ages() -> _Ages:
    if (path := _file()) is None:
        return {}
    depend_on(str(path))
    content = _cache.read(path, MIB)
    return _parsed(content.text) if content else {}


def note_age(text: str, modified: float) -> None:
    """A failure costs an age, and no more."""
    if (path := _file()) and time.time() - modified > _DAY:
        rows = [[int(size), *one] for size, known in noted_ages().items() for one in known.items()]
        stored = {"format": FORMAT, "texts": [*rows, [len(text), _digest(text), modified]][-MOST_TEXTS:]}
        with suppress(OSError):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with drafted(path, json.dumps(stored).encode(), None, 0o600) as draft:
                draft.replace(path)


def _file() -> Path | None:
    return (folder := state_folder()) and folder / "ages.json"


@lru_cache(maxsize=1)
def _parsed(text: str) -> _Ages:
    ages: _Ages = {}
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        for size, digest, modified in stored["texts"] if (stored := json.loads(text))["format"] == FORMAT else ():
            ages.setdefault(str(int(size)), {})[digest] = float(modified)
    return ages


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()
