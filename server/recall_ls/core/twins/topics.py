"""Finding topics that are near-verbatim copies of others. Topics that are merely alike are mostly both wanted."""

import re
from collections import Counter
from heapq import nsmallest
from itertools import chain
from pathlib import Path
from zlib import crc32

from recall_ls.core.files.file import MemoryFile, cached
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.superseded import calls_itself_superseded

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_SHARED = 0.8
"""Of all the runs of three words in two bodies, the share that both must have."""
_FEWEST_RUNS = 6
_SKETCH = 16
"""Two files are compared only if they share a good part of their lowest hashes, so that not every pair is."""
_MOST_HOLDERS = 32
"""A hash that more files have is from a template."""


def find_copies(collection: Collection) -> dict[Path, Path]:
    """For each copy, the topic to keep: the one in the index, else the longer, else the one with the shorter name."""
    topics = [file for file in collection.with_role(Role.TOPIC) if file.tier is Tier.TOPIC]
    shared = {key for key, count in Counter(chain.from_iterable(map(_sketch, topics))).items() if count > 1}
    topics = [file for file in topics if not shared.isdisjoint(_sketch(file))]
    topics.sort(key=lambda file: (file.path not in collection.indexed, -len(file.body), len(file.path.name), file.path))
    holders: dict[int, list[MemoryFile]] = {}
    copies: dict[Path, Path] = {}
    for file in topics:
        sketch = [key for key in _sketch(file) if key in shared]
        met = Counter(chain.from_iterable(holders.get(key, ()) for key in sketch))
        likely = (other for other, count in met.most_common(3) if 2 * count >= len(_sketch(file)))
        if original := next((other for other in likely if _is_copy(file, other)), None):
            copies[file.path] = original.path
            continue
        for key in sketch:
            if len(holders.setdefault(key, [])) < _MOST_HOLDERS:
                holders[key].append(file)
    return copies


def _is_copy(file: MemoryFile, other: MemoryFile) -> bool:
    def compare() -> bool:
        ours, theirs = _runs(file), _runs(other)
        is_close = len(ours & theirs) >= _SHARED * len(ours | theirs)
        return is_close and not any(map(calls_itself_superseded, (file, other)))

    if (known := file.memo.get((_is_copy, other.path))) is None or known[0] != other.digest:
        name = f"copy of {crc32(bytes(other.path))}"
        known = file.memo[_is_copy, other.path] = other.digest, file.worked_out(name, compare, other.digest.hex())
    return bool(known[1])


@cached
def _sketch(file: MemoryFile) -> list[int]:
    runs = _runs(file)
    return nsmallest(_SKETCH, runs) if len(runs) >= _FEWEST_RUNS else []


def _runs(file: MemoryFile) -> set[int]:
    """The hash of a string differs between processes, and that of numbers does not."""
    words = list(map(crc32, map(str.encode, _WORD.findall(file.body.casefold()))))
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))
