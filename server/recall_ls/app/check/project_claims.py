"""Holds the claims of memory against the project: its merges, its manifests and its files."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from recall_ls.core.hosts.checkouts import git_folder, main_checkout
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.memory.claims.manifests import MANIFESTS, later_manifest, read_manifest
from recall_ls.core.memory.claims.merges import Commit
from recall_ls.core.memory.claims.values import Claim, Evidence
from recall_ls.disk.system import LocalSystem

_Found = Iterator[tuple[Claim, Evidence]]
_ORIGIN = re.compile(r'^\[remote "origin"\][^\[]*?^\s*url\s*=\s*(\S+?)(?:\.git)?/?\s*$', re.MULTILINE)


def merged(claims: Iterable[Claim], top: Path, merges: Mapping[str, Commit]) -> _Found:
    system = LocalSystem()
    config = system.read(git_folder(system, main_checkout(system, top)) / "config")
    origin = "/" + (found[1] if (found := _ORIGIN.search(config)) else top.name).lower().replace(":", "/")
    for claim in claims:
        # On GitLab too, people speak of pull requests.
        commit = merges.get(claim.subject) or merges.get(claim.subject.replace("#", "!"))
        if commit and (not claim.owner or origin.endswith(f"/{claim.owner}")):
            detail = f", in commit {commit.id[:8]} ({excerpt(commit.subject, 80)})"
            yield claim, Evidence(f"{claim.subject} was merged on {commit.day}", detail)


def passed(claims: Iterable[Claim], project: Path, top: Path) -> _Found:
    """It needs no git. The manifests of a project in a subfolder come before those at the top."""
    system = LocalSystem()
    for claim in claims:
        for folder in dict.fromkeys([project, top]):
            texts = {(folder / name).relative_to(top).as_posix(): system.read(folder / name) for name in MANIFESTS}
            if manifests := [one for file, text in texts.items() if text and (one := read_manifest(file, text))]:
                if later := later_manifest(claim, manifests, project.name):
                    yield claim, Evidence(f"`{later.file}` now has version {later.version}")
                break


def built(files: Mapping[Claim, str], top: Path) -> _Found:
    """An empty file only holds the place of one."""
    for claim, file in files.items():
        if LocalSystem().read(top / file).strip():
            yield claim, Evidence(f"`{file}` now exists", file=file)
