"""Lists the files of a collection's project, for all that needs them."""

import re
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from recall_ls.app.check.project_files import GIT_SECONDS, project_of
from recall_ls.core.markdown.header.triggers import Kind
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.project_tree import ProjectTree, placed_triggers
from recall_ls.core.rules.topics.broken_link import lost_names
from recall_ls.core.text.patterns import matching
from recall_ls.disk.git import Git
from recall_ls.disk.listing import NEVER_SEARCHED, walked_files
from recall_ls.disk.paths import is_markdown
from recall_ls.disk.provenance import Provenance
from recall_ls.disk.system import LocalSystem

_TRUSTED_SECONDS = 5
_TRUSTED_TIMES = 50
"""A survey is also trusted for so many times as long as it took, so that a huge project is seldom listed."""


class Survey:
    """Of a project, at one time. Each part is fetched when it is first needed, off the keystroke path."""

    def __init__(self, project: Path) -> None:
        self.project = project
        self._until = time.monotonic() + _TRUSTED_SECONDS
        self._covered: dict[str, list[str]] = {}
        self._unmatched: dict[str, bool] = {}

    @property
    def is_fresh(self) -> bool:
        return time.monotonic() < self._until

    @cached_property
    def files(self) -> Sequence[str]:
        """Without those that git ignores. None are known if git fails, or if the tree is too large to walk."""
        if LocalSystem().git_top(self.project) is None:
            return self._on_disk or []
        return _composed(Git(self.project, GIT_SECONDS).present())

    def tree(self, collection: Collection) -> ProjectTree:
        started, index = time.monotonic(), collection.index
        triggers = [(at, one) for at, file in collection.files.items() for _, one in placed_triggers(collection, file)]
        patterns = {one.text.removeprefix("!") for _, one in triggers if one.kind is Kind.PATHS}
        guarded = {at for at, one in triggers if one.kind is Kind.GUARDS}
        provenance, tree = Provenance(LocalSystem(), collection.location), ProjectTree()
        if index and lost_names(collection, index):
            tree = tree._replace(markdown=self._markdown)
        if patterns and project_of(collection) and self.files:
            self._match(patterns - self._unmatched.keys())
            unmatched = frozenset(filter(self._unmatched.get, patterns))
            covered = {one: self._covered[one] for one in patterns}
            tree = tree._replace(size=len(self.files), covered=covered, unmatched=unmatched)
        self._until = max(self._until, started + (time.monotonic() - started) * _TRUSTED_TIMES)
        return tree._replace(tracked=frozenset(filter(provenance.is_tracked, guarded)))

    def _match(self, patterns: set[str]) -> None:
        """What git ignores or has in a submodule counts, and what it would ignore may be built or made later."""
        self._covered |= {one: matching(one, self.files) for one in patterns}
        walked = (one for one in patterns if not self._covered[one] and set(one.split("/")).isdisjoint(NEVER_SEARCHED))
        samples = {one: _sample(one) for one in walked if self._on_disk and not matching(one, self._on_disk)}
        inside = {name for one in samples.values() if ".." not in one.split("/") for name in (one, f"{one}/x")}
        ignored = Git(self.project, GIT_SECONDS).ignored(inside) if inside else set()
        missing = {one for one, sample in samples.items() if ignored.isdisjoint((sample, f"{sample}/x"))}
        # Git lists a submodule as it does a file, also one that is not checked out.
        missing = {one for one in missing if set(map(str, PurePosixPath(samples[one]).parents)).isdisjoint(self.files)}
        self._unmatched |= {one: one in missing for one in patterns}

    @cached_property
    def _on_disk(self) -> list[str] | None:
        return None if (names := walked_files(self.project)) is None else _composed(names)

    @cached_property
    def _markdown(self) -> frozenset[str] | None:
        names = (path.rpartition("/")[2] for path in self._on_disk or ())
        return None if self._on_disk is None else frozenset(name.lower() for name in names if is_markdown(name))


def _composed(names: list[str]) -> list[str]:
    return sorted({normalize("NFC", name) for name in names})


def _sample(pattern: str) -> str:
    """A path that it would cover."""
    return re.sub(r"[*?]+", "x", pattern.replace("\\", "").removeprefix("./")).strip("/") or "x"
