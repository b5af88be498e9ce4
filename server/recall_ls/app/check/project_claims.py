"""The evidence against claims: in a project's merges, its manifests and its files."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from recall_ls.core.hosts.checkouts import main_checkout
from recall_ls.core.memory.claims.merges import Merge
from recall_ls.core.memory.claims.releases import is_later
from recall_ls.core.memory.claims.values import Claim, Evidence
from recall_ls.core.memory.settings import DEEP_KEY
from recall_ls.disk.system import LocalSystem

_MANIFESTS = {
    "package.json": [""],
    "composer.json": [""],
    "deno.json": [""],
    "pyproject.toml": ["project", "tool.poetry"],
    "Cargo.toml": ["package", "workspace.package"],
}
"""With the tables that may have the name and the version."""
_ORIGIN = re.compile(r'^\[remote "origin"\][^\[]*?url *=.*[/:]([^/:\s]+?)(?:\.git)?/?\r?$', re.MULTILINE)

Found = Iterator[tuple[Claim, Evidence]]


def merged(claims: Sequence[Claim], top: Path, merges: Mapping[str, Merge]) -> Found:
    main = main_checkout(system := LocalSystem(), top)
    names = [*_ORIGIN.findall(system.read(main / ".git" / "config")), main.name]
    for claim in claims:
        merge = merges.get(claim.subject)
        if merge and _is_ours(claim, names) and not (merge.is_squash and claim.may_be_issue):
            commit = merge.commit
            yield claim, Evidence(f"{claim.subject} was merged on {commit.date}", f", in commit {commit.id[:8]}")


def passed(claims: Sequence[Claim], project: Path, top: Path) -> Found:
    """Where there are several manifests, nothing says which is meant, so all must be later."""
    manifests = (list(_manifests(project)) or list(_manifests(top))) if claims else []
    for claim in claims:
        meant = [(file, version) for file, name, version in manifests if _is_ours(claim, [name, project.name])]
        if meant and all(is_later(version, claim.subject) for _, version in meant):
            yield claim, Evidence("`{}` has version {}".format(*meant[0]))


def built(files: Mapping[Claim, str], top: Path) -> Found:
    """An empty file is still to be written."""
    for claim, file in files.items():
        with suppress(OSError, ValueError):
            if (top / file).is_file() and (top / file).stat().st_size:
                yield claim, Evidence(f"`{file}` now exists", file=file)


def _is_ours(claim: Claim, names: Sequence[str]) -> bool:
    spelled = {re.sub(r"[\W_]", "", one.lower()) for name in names for one in (name, name.rpartition("/")[2])}
    return not claim.owner or re.sub(r"[\W_]", "", claim.owner) in spelled


def _manifests(folder: Path) -> Iterator[tuple[str, str, str]]:
    """The file, name and version of each that can be read."""
    import tomllib

    for file, tables in _MANIFESTS.items():
        text = LocalSystem().read(folder / file)
        if DEEP_KEY.search(text):
            continue
        with suppress(ValueError, AttributeError, RecursionError):
            data = json.loads(text) if file.endswith(".json") else tomllib.loads(text)
            for keys in tables:
                table = data
                for key in filter(None, keys.split(".")):
                    table = table.get(key, {})
                if isinstance(version := table.get("version"), str):
                    yield file, str(table.get("name", "")), version
