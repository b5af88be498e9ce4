"""The version of each of a folder's files that we saw last. Other programs' changes are told by these."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.core.memory.versions import Version
from recall_ls.disk.journal.files import FORMAT, SEEN, journal_folder, key_of, seen_files, write_whole

_DAY = 86_400
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Seen(NamedTuple):
    folder: Path
    host: str
    versions: Mapping[Path, Version] = {}
    own: Mapping[str, list[int]] = {}
    """The IDs of our changes that have been looked at, each with the steps that an editor may yet save."""
    vanished: Mapping[Path, str] = {}
    """The files that the user has not been told are gone, each with the ID of the change."""


def seen_file(folder: Path) -> Path | None:
    journal = journal_folder()
    return journal and journal / f"{key_of(folder)}.{SEEN}"


def read_seen(file: Path, folder: Path | None = None) -> Seen | None:
    """None if there is none, or a damaged one. Its paths start from `folder`, which links can give several names."""
    with suppress(FileNotFoundError, NotADirectoryError, *_DAMAGE), file.open("rb") as stream:
        header = json.loads(stream.readline())
        if header["format"] != FORMAT:
            raise RecallError(f"{file} is not in format {FORMAT}, and may be from a later version of recall-ls.")
        top, data = folder or Path(header["folder"]), json.loads(stream.readline())
        versions = {top / name: Version(**one) for name, one in data["files"].items()}
        if all(isinstance(one.text, str | None) for one in versions.values()):
            own = {id_: list(steps) for id_, steps in data["own"].items()}
            vanished = {top / name: str(id_) for name, id_ in data["vanished"].items()}
            return Seen(top, str(header["host"]), versions, own, vanished)
    return None


def write_seen(file: Path, seen: Seen) -> None:
    def name(path: Path) -> str:
        return path.relative_to(seen.folder).as_posix()

    data = {
        "files": {name(path): one._asdict() for path, one in seen.versions.items()},
        "own": seen.own,
        "vanished": {name(path): id_ for path, id_ in seen.vanished.items()},
    }
    write_whole(file, [{"format": FORMAT, "folder": str(seen.folder), "host": seen.host}, data])


def renew(file: Path) -> None:
    """Its time is that of the last look, to the day."""
    if time.time() - file.stat().st_mtime > _DAY:
        os.utime(file)


def seen_folders() -> Iterator[tuple[Path, str]]:
    """Each with the ID of its host."""
    for file in seen_files():
        with suppress(OSError, *_DAMAGE), file.open("rb") as stream:
            header = json.loads(stream.readline())
            yield Path(header["folder"]), str(header["host"])
