"""Reads the end of a conversation's transcript. A process that reads one again parses only the new lines."""

import json
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock

from recall_ls.core.assistants.events import Line
from recall_ls.disk.reader import MIB, open_regular

MOST_BYTES = 2 * MIB
_OVERLAP = 256
"""So much of what was read is read again, to tell a file that has grown from one that was written anew."""

_Reader = Callable[[object], Line | None]


class _Tail:
    def __init__(self) -> None:
        self.lines = deque[tuple[int, Line]]()
        """Each with the offset of its end."""
        self.end, self.last = 0, b""
        self.reading = Lock()


def last_lines(path: Path, read_line: _Reader) -> list[Line]:
    """Nothing, if it cannot be read."""
    with (tail := _tail(path, read_line)).reading:
        return _read_on(path, tail, read_line)


def _read_on(path: Path, tail: _Tail, read_line: _Reader) -> list[Line]:
    try:
        if not path.is_file():
            return []
        with open_regular(path) as file:
            size = file.seek(0, 2)
            file.seek(tail.end - len(tail.last))
            if file.read(len(tail.last)) != tail.last or size - tail.end > MOST_BYTES:
                tail.lines.clear()
                tail.end, tail.last = max(size - MOST_BYTES, 0), b""
            file.seek(tail.end)
            data = file.read(MOST_BYTES)
    except (OSError, ValueError):
        return []
    *whole, rest = data.split(b"\n")
    for one in whole:
        tail.end += len(one) + 1
        tail.lines += [(tail.end, line)] if (line := _line(one, read_line)) else []
    tail.last = (tail.last + data[: len(data) - len(rest)])[-_OVERLAP:]
    while tail.lines and tail.lines[0][0] < size - MOST_BYTES:
        tail.lines.popleft()
    return [*(line for _, line in tail.lines), *filter(None, [_line(rest, read_line)])]


def _line(data: bytes, read_line: _Reader) -> Line | None:
    try:
        return read_line(json.loads(data))
    except (ValueError, RecursionError):
        return None


def newest_beside(path: Path) -> Path:
    """The transcript that a fork most likely comes from, or that a subagent is writing."""
    with suppress(OSError, ValueError):
        return max(path.parent.glob("*.jsonl"), key=lambda other: other.stat().st_mtime_ns)
    return path


@lru_cache(maxsize=32)
def _tail(path: Path, read_line: _Reader) -> _Tail:
    return _Tail()
