"""What git knows of a project's files.

A repository's config can name programs, and an unpacked archive brings its config along. So only plumbing runs here,
which has no pager, external diff, textconv or signature check, and what plumbing does honour is turned off.
"""

import os
import re
import subprocess
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath

from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.checkouts import git_folder
from recall_ls.core.hosts.host import System
from recall_ls.core.memory.claims.merges import Commit
from recall_ls.core.memory.names import folded
from recall_ls.disk.footprint import UNSURE, depend_on, note
from recall_ls.disk.programs import find_program

_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}")
_VARIABLES = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # For a partial clone, where git is too old for the first.
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
}
_DIFF = ("diff-tree", "--stdin", "-r", "-z", "--no-ext-diff", "--no-textconv", "--ignore-submodules")
_MOST_COMMITS = 20_000
_TRACKING_SECONDS = 2


class Git:
    """Its calls share one deadline. After that, or where git is absent or fails, each answers with nothing."""

    def __init__(self, top: Path, seconds: float) -> None:
        self._top = top
        self._deadline = time.monotonic() + seconds

    def head(self) -> str:
        return self._run("rev-parse", "--verify", "--quiet", "HEAD").strip()

    def files(self, commit: str) -> list[str]:
        return self._run("ls-tree", "-r", "-z", "--name-only", commit).split("\0")[:-1]

    def present(self) -> list[str]:
        """The files that it tracks, and the others that it does not ignore."""
        return self._run("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")[:-1]

    def removals(self, head: str) -> dict[str, str]:
        """For each path that was ever deleted or renamed, the last commit that did so. Newest first."""
        commits = self._run("rev-list", "--no-merges", f"--max-count={_MOST_COMMITS}", head, "--")
        fields = iter(self._run(*_DIFF, "--no-renames", "--name-status", "--diff-filter=D", given=commits).split("\0"))
        found: dict[str, str] = {}
        commit = ""
        for field in fields:
            if field == "D":
                found.setdefault(next(fields), commit)
            else:
                commit = field
        return found

    def commits(self, head: str) -> list[Commit]:
        """Newest first."""
        form = "--format=%x00%H%x00%cd%x00%B%x00", "--date=short", "--encoding=UTF-8"
        fields = self._run("rev-list", *form, f"--max-count={_MOST_COMMITS}", head, "--").split("\0")
        return list(map(Commit, fields[1::4], fields[2::4], fields[3::4]))

    def renames(self, commit: str) -> dict[str, str]:
        """A partial clone lacks the contents to compare, but still shows the files that moved unchanged."""
        arguments = *_DIFF, "--no-commit-id", "--name-status", "--diff-filter=R"
        output = self._run(*arguments, "-M", given=f"{commit}\n") or self._run(
            *arguments, "-M100%", given=f"{commit}\n"
        )
        fields = output.split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """One path beyond a symbolic link would make git refuse them all, so the link answers for it."""
        asked = {path: self._up_to_link(path) for path in paths}
        given = "".join(f"./{path}\0" for path in asked.values())
        found = set(self._run("check-ignore", "--no-index", "--stdin", "-z", given=given).split("\0"))
        return {path for path, name in asked.items() if f"./{name}" in found}

    def tracked_in(self, folder: str) -> list[str] | None:
        """The paths directly in a folder that the index has, in any letter case. None if git cannot tell."""
        pattern = re.sub(r"[\\*?\[]", r"\\\g<0>", f"{folder}/".removeprefix("./"))
        listed = self._output("ls-files", "-z", "--", f":(glob,icase){pattern}*")
        return None if listed is None else listed.split("\0")[:-1]

    @property
    def is_late(self) -> bool:
        return time.monotonic() >= self._deadline

    def _up_to_link(self, path: str) -> str:
        return next((str(up) for up in PurePosixPath(path).parents[-2::-1] if (self._top / up).is_symlink()), path)

    def _run(self, *arguments: str, given: str = "") -> str:
        return self._output(*arguments, given=given) or ""

    def _output(self, *arguments: str, given: str = "") -> str | None:
        with suppress(RecallError):
            if not self.is_late:
                return run_git(self._top, *arguments, given=given, seconds=self._deadline - time.monotonic())
        return None


def run_git(folder: Path, *arguments: str, given: str = "", seconds: float = 60) -> str:
    """Its output. It raises, with git's own words, if git fails."""
    if not (program := find_program("git")):
        raise RecallError("Git is not installed, or is not on PATH.")
    # In a commit hook, GIT_DIR and its like name the repository of the commit, which may be another.
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith("GIT_CONFIG_")}
    try:
        done = subprocess.run(
            [program, *_OPTIONS, "-C", folder, *arguments],
            input=os.fsencode(given),
            capture_output=True,
            env=inherited | _VARIABLES,
            timeout=seconds,
            check=False,
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise RecallError(f"Git could not be run: {error}") from error
    if done.returncode:
        raise RecallError(f"Git says: {' '.join(done.stderr.decode(errors='replace').split())}")
    return done.stdout.decode("utf-8", "surrogateescape")


def index_of(system: System, top: Path) -> Path:
    return git_folder(system, top) / "index"


def head_mark(system: System, top: Path) -> str:
    """Changes whenever the checked-out commit does, and is read without git. Empty before the first commit."""
    own = git_folder(system, top)
    head, shared = system.read(own / "HEAD").strip(), own / system.read(own / "commondir").strip()
    if not head.startswith("ref:"):
        return head
    name = head.removeprefix("ref:").strip()
    if loose := system.read(shared / name).strip():
        return loose
    with (
        suppress(OSError, ValueError),
        (shared / "packed-refs").open(errors="surrogateescape", encoding="utf-8") as refs,
    ):
        return next((line.split()[0] for line in refs if line.endswith(f" {name}\n")), "")
    return "".join(system.read(folder / "reftable/tables.list") for folder in (own, shared))


def may_track(system: System, top: Path, path: Path) -> bool:
    return tracked_by(system, top, path.parent)(path.name)


def tracked_by(system: System, top: Path, folder: Path) -> Callable[[str], bool]:
    """For the names in a folder. True also where git cannot tell. A repository without an index tracks nothing yet."""
    note(index := index_of(system, top))
    try:
        status = index.stat()
        names = _tracked_names(top, folder, (status.st_ino, status.st_size, status.st_mtime_ns))
    except FileNotFoundError:
        return lambda _: not os.path.isdir(index.parent)  # noqa: PTH112
    except (OSError, ValueError):
        depend_on(UNSURE)
        return lambda _: True
    return lambda name: folded(name) in names


@lru_cache(maxsize=64)
def _tracked_names(top: Path, folder: Path, index_version: object) -> frozenset[str]:
    """A failure is raised, so that it is not remembered."""
    tracked = Git(top, _TRACKING_SECONDS).tracked_in(folder.relative_to(top).as_posix())
    if tracked is None:
        raise OSError
    return frozenset(folded(path.rpartition("/")[2]) for path in tracked)
