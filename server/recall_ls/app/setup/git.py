"""Registers the merge driver in one clone: its command in `.git/config`, and its files in `.git/info/attributes`.

Git never takes a driver's command from a commit, so each clone needs the set-up anyway. A `.gitattributes` would add
a file to commit, and would not count on a branch that lacks it.
"""

import re
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from recall_ls.app.commands.merge_driver import CONFLICT
from recall_ls.app.setup.steps import PROGRAM, Step
from recall_ls.core.errors import RecallError
from recall_ls.core.files.kinds import Role
from recall_ls.core.hosts.registry import HOSTS
from recall_ls.core.text.lines import line_end_of
from recall_ls.disk.git import run_git
from recall_ls.disk.reader import CONFIG_LIMIT, read
from recall_ls.disk.settings_writer import SettingEdit
from recall_ls.disk.writer import check_writable

_NAME = "recall"
_KEY = f"merge.{_NAME}.driver"
_FIRST, _LAST = "# Start of the lines from `recall setup git`", "# End of the lines from `recall setup git`"
_BLOCK = re.compile(rf"(?ms)^{_FIRST}\r?\n.*?^{_LAST}(?:\r?\n|\Z)")
_SPELLINGS = {"set": "merge", "unset": "-merge"}


def steps(start: Path, *, remove: bool) -> list[Step]:
    """For the repository that holds `start`. In their order, git never has files for a driver that it does not know."""
    top = _top(start)
    config, attributes = _git_path(top, "config"), _git_path(top, "info/attributes")
    before, registered, found = _text_of(attributes), _setting(top, "--local", _KEY), []
    others = _BLOCK.sub("", before or "")
    if registered != ("" if remove else _command()):
        check_writable(config)
        change = ("--unset-all", _KEY) if remove else ("--replace-all", _KEY, _command())
        preview = f"Remove the merge driver from {config}" if remove else f"Register the merge driver in {config}"
        found.append(Step(preview, partial(run_git, top, "config", "--local", *change)))
    if remove:
        after, preview = others, f"Remove the merge driver's lines from {attributes}"
    else:
        lines, spared = _attribute_lines(top, others)
        after = "".join(line + line_end_of(others) for line in (_FIRST, *lines, _LAST)) + others
        preview = f"Give it the indexes, entries and records, in {attributes}"
        preview += f", but keep your own {', '.join(spared)}" if spared else ""
    if after != (before or ""):
        check_writable(attributes)
        is_ours_alone = not after and not attributes.is_symlink()
        found.append(Step(preview, attributes.unlink if is_ours_alone else SettingEdit(attributes, before, after).make))
    return found[::-1] if remove else found


def is_registered(start: Path) -> bool:
    """False also outside a repository, and without git."""
    with suppress(RecallError):
        text = _text_of(_git_path(start, "info/attributes")) or ""
        return bool(_BLOCK.search(text) and _setting(start, "--local", _KEY))
    return False


def missing_program(start: Path) -> Path | None:
    """The program that the registered driver starts, if it is gone."""
    with suppress(RecallError, ValueError, IndexError):
        program = Path(shlex.split(_setting(start, "--local", _KEY).replace("%%", "%"))[0])
        return program if program.is_absolute() and not program.exists() else None
    return None


def _command() -> str:
    """Git takes any failure of a driver for a conflict, and then leaves our side with no markers.

    So the shell has git merge the file by lines unless the program has said that it did the work.
    """
    program = shlex.join([Path(PROGRAM[0]).as_posix(), *PROGRAM[1:]]).replace("%", "%%")
    notice = "echo 'recall-ls did not merge' %P 'so git merges it by lines.' >&2"
    by_lines = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1"
    return (
        f"{program} merge-driver --marker-size=%L -- %O %A %B %P; "
        f"case $? in 0) ;; {CONFLICT}) exit 1;; *) {notice}; {by_lines};; esac"
    )


def _patterns(top: Path) -> Iterator[str]:
    """They match at any depth, since a setting can put a memory folder anywhere and more folders may come."""
    yield from ("**/.recall/topics.json", "**/.recall/metadata.json")
    for host in HOSTS:
        for part in host.layout:
            if host.records or part.role is Role.INDEX:
                yield f"**/{part.glob.removeprefix('**/')}"
                is_base = host.records and (
                    top.name == host.base or (top / host.records.relative_to(host.base)).exists()
                )
                if is_base and part.glob.startswith(f"{host.base}/"):
                    yield part.glob.removeprefix(host.base)


def _attribute_lines(top: Path, others: str) -> tuple[list[str], list[str]]:
    """Our lines, and the user's own `merge` attributes that they spare, since this file overrides all others."""
    examples = {pattern: re.sub(r"\*+", "any", pattern).lstrip("/") for pattern in _patterns(top)}
    tracked = run_git(top, "ls-files", "-z", "--", *(f":(glob){one.lstrip('/')}" for one in examples)).split("\0")[:-1]
    usual = [f"{place}/{host.index}" for host in HOSTS for place in host.in_project if host.index and "*" not in place]
    paths = sorted({*tracked, *usual, *(name for one in examples if "*" not in (name := one.removeprefix("**/")))})
    own = _own_attributes(top, others, [*examples.values(), *paths])
    left_out = {pattern: own[example] for pattern, example in examples.items() if example in own}
    patterns = [pattern for pattern in examples if pattern not in left_out]
    repeated = {
        path: own[path]
        for path in paths
        if path in own and any(fnmatch(f"/{path}", pattern.replace("**/", "*")) for pattern in patterns)
    }
    lines = [f"{pattern} merge={_NAME}" for pattern in patterns]
    lines += (f"{_as_pattern(path)} {attribute}" for path, attribute in repeated.items())
    return lines, [f"`{attribute}` for `{name}`" for name, attribute in (left_out | repeated).items()]


def _own_attributes(top: Path, others: str, paths: list[str]) -> dict[str, str]:
    """What git would say without our lines. A stand-in for `.git` that lacks them is asked about the same files."""
    options = ["-c", f"core.attributesFile={name}"] if (name := _setting(top, "core.attributesFile")) else []
    with tempfile.TemporaryDirectory() as folder:
        run_git(Path(folder), "init", "--quiet", "--bare", "--template=")
        Path(folder, "info").mkdir(exist_ok=True)
        Path(folder, "info/attributes").write_bytes(others.encode())
        arguments = f"--git-dir={folder}", f"--work-tree={top}", "check-attr", "--stdin", "-z", "merge"
        fields = run_git(top, *options, *arguments, given="".join(f"{path}\0" for path in paths)).split("\0")
    found = zip(fields[::3], fields[2::3], strict=False)
    return {path: _SPELLINGS.get(how, f"merge={how}") for path, how in found if how not in ("unspecified", _NAME)}


def _as_pattern(path: str) -> str:
    """Anchored, and quoted as in C."""
    data = re.sub(r"[\\*?\[]", r"\\\g<0>", path).encode(errors="surrogateescape")
    return (
        '"/' + "".join(chr(byte) if 31 < byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in data) + '"'
    )


def _top(start: Path) -> Path:
    try:
        return Path(run_git(start, "rev-parse", "--show-toplevel").removesuffix("\n"))
    except RecallError as error:
        cause = str(error).removesuffix(".")
        raise RecallError(f"The merge driver needs a git repository with a work tree at {start}. {cause}.") from None


def _git_path(start: Path, name: str) -> Path:
    """All worktrees of a repository share these files."""
    return start / run_git(start, "rev-parse", "--git-path", name).removesuffix("\n")


def _setting(start: Path, *arguments: str) -> str:
    return run_git(start, "config", "--default=", "--get", *arguments).removesuffix("\n")


def _text_of(path: Path) -> str | None:
    content = read(path, CONFIG_LIMIT)
    if content and content.problem:
        raise RecallError(f"{path} {content.problem}.")
    return content.text if content else None
