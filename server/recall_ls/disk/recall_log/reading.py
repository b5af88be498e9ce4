"""Reads the record. A server reads it after each change, so only the files that differ are parsed again."""

from contextlib import suppress
from pathlib import Path

from recall_ls.core.files.file import Content
from recall_ls.disk.footprint import ANY_NAME, note
from recall_ls.disk.reader import FileCache
from recall_ls.disk.recall_log.files import MOST_FILE_BYTES, Logged, OtherFormat, files_in, log_folder, parsed

_cache = FileCache()
_parsed: dict[Path, tuple[Content, Logged | None]] = {}


def read_log() -> tuple[list[Logged], list[Path]]:
    """The conversations of all projects, the newest first, and what cannot be read."""
    global _parsed
    if (folder := log_folder()) is None:
        return [], []
    note(folder, ANY_NAME)  # A file changes only by being replaced.
    try:
        files = sorted(files_in(folder))
    except (FileNotFoundError, NotADirectoryError):
        files = []
    except OSError:
        return [], [folder]
    _parsed = found = {file: one for file in files if (one := _read(file))}
    _cache.retain(found)
    logged = sorted((one for _, one in found.values() if one), key=lambda one: one.last, reverse=True)
    return logged, [file for file, (_, one) in found.items() if one is None]


def _read(file: Path) -> tuple[Content, Logged | None] | None:
    if (content := _cache.read(file, MOST_FILE_BYTES)) is None:
        return None
    if (known := _parsed.get(file)) and known[0] is content:
        return known
    with suppress(OtherFormat):
        return content, parsed(content.text)
    return content, None
