"""Lists the Markdown files of a folder, and passes over what only looks like one."""

import errno
import os
import stat
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from recall_ls.core.errors import RecallError
from recall_ls.disk.footprint import ANY_MARKDOWN, ANY_NAME, UNSURE, depend_on, note
from recall_ls.disk.paths import is_markdown, real
from recall_ls.disk.provenance import FOREIGN_LINK
from recall_ls.disk.reader import cause_of

NEVER_SEARCHED = ("node_modules", "__pycache__", "site-packages", ".git")
_MOST_FOLDERS = 20_000
_NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EINVAL, errno.ENAMETOOLONG)


def walked_files(project: Path) -> list[str] | None:
    """The paths of all files in a project, from its top and with slashes. None for a tree too large to walk."""
    names: list[str] = []
    for count, (folder, folders, files) in enumerate(os.walk(project)):
        if count > _MOST_FOLDERS:
            return None
        folders[:] = (name for name in folders if name not in NEVER_SEARCHED)
        above = f"{Path(folder).relative_to(project).as_posix()}/".removeprefix("./")
        names += (above + name for name in files)
    return names


def require_existing(path: Path) -> Path:
    try:
        path.lstat()
    except (OSError, ValueError) as error:
        raise RecallError(f"{path}: {cause_of(error) if isinstance(error, OSError) else error}.") from None
    return path


@dataclass
class FolderListing:
    is_foreign: Callable[[Path], bool] = lambda path: False
    """Whether the links on the way to a path must not be followed."""
    files: dict[Path, Path] = field(default_factory=dict)
    """From each file to where it really is."""
    skipped: dict[Path, str] = field(default_factory=dict)
    unreadable: dict[Path, str] = field(default_factory=dict)
    """Folders and links, each with its reason as a clause."""

    def add(self, folder: Path, *, deep: bool = False) -> None:
        note(folder)
        pending = [folder]
        seen: set[Path] = set()
        while pending:
            current = pending.pop()
            location = real(current)
            if self.is_foreign(current):
                self.unreadable |= {current: FOREIGN_LINK} if os.path.isdir(current) else {}  # noqa: PTH112
                continue
            # A link up the tree would bring in the folder again, and everything beside it.
            if location in seen or (seen and real(folder).is_relative_to(location)):
                continue
            seen.add(location)
            note(current, ANY_MARKDOWN)
            if deep:
                note(current, ANY_NAME)
            for entry in self._entries(current):
                if deep and not entry.name.startswith(".") and os.path.isdir(entry):  # noqa: PTH112
                    pending.append(current / entry.name)
                elif is_markdown(entry.name):
                    self._add_file(current / entry.name, location / entry.name, entry)

    def distinct(self) -> dict[Path, Path]:
        """The files, each under a single name: its own where links lead to it as well. The others are skipped."""
        names: dict[Path, Path] = {}
        for path, location in self.files.items():
            if location not in names or names[location].is_symlink():
                names[location] = path
        aliases = {path: names[location] for path, location in self.files.items() if names[location] is not path}
        self.skipped |= {path: f"is another name for {name}" for path, name in aliases.items()}
        return {path: location for path, location in self.files.items() if names[location] is path}

    def _entries(self, folder: Path) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                return sorted(entries, key=lambda entry: entry.name)
        except OSError as error:
            if error.errno not in _NOT_THERE:
                depend_on(UNSURE)
                self.unreadable[folder] = f"is a folder that cannot be listed: {cause_of(error)}"
        return []

    def _add_file(self, path: Path, location: Path, entry: os.DirEntry[str]) -> None:
        if not entry.is_symlink():
            if entry.is_file():
                self.files[path] = location
            elif not entry.is_dir():
                self.skipped[path] = "is not a regular file"
            return
        note(path)
        if self.is_foreign(path):
            self.unreadable[path] = FOREIGN_LINK
        elif not _may_be_file(target := real(path)):
            self.skipped[path] = "is a link that leads to no regular file"
        elif target.suffix.lower() != ".md":
            self.skipped[path] = f"is a link to {target}, which is no Markdown file"
        else:
            self.files[path] = target


def _may_be_file(path: Path) -> bool:
    """What cannot be looked at is listed, so that reading it tells the cause."""
    try:
        return stat.S_ISREG(path.stat().st_mode)
    except OSError as error:
        return error.errno not in _NOT_THERE
