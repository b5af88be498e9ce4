"""What a rule is, and what it is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.findings import Finding, Place, Severity
from recall_ls.core.fixes import Fix
from recall_ls.core.markdown.nodes import Entry
from recall_ls.core.memory.claims.values import Claim, Evidence
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.moved import MovedEntry
from recall_ls.core.memory.project_paths import ProjectPaths
from recall_ls.core.memory.project_tree import ProjectTree
from recall_ls.core.plans.settling import PastVersion
from recall_ls.core.plans.tagging import NewId, id_source
from recall_ls.core.text.edits import Span
from recall_ls.core.twins.entries import Twin


class Context(NamedTuple):
    collection: Collection
    now: datetime
    random_hex: Callable[[int], str]
    windows: bool = False
    twins: Mapping[str, list[Twin]] = {}
    """By an entry's text. They are found off the keystroke path, so their places may lag behind an edit."""
    tree: ProjectTree = ProjectTree()
    """What is known of the project's files. It too is found off the keystroke path."""
    copies: Mapping[Path, Path] = {}
    """For each topic that is a near-verbatim copy, its original. Like `paths`, found off the keystroke path."""
    paths: ProjectPaths = ProjectPaths()
    refuted: Mapping[Claim, Evidence] = {}
    """The claims that the project shows to be out of date. They are found with `paths`."""
    moved: Sequence[MovedEntry] = ()
    """The entries that we moved lately, from the journal."""
    past: Callable[[Path, Path], Sequence[PastVersion]] = lambda original, copy: ()
    """Reads the earlier versions of a conflict copy's original from the journal, the oldest first."""

    def new_ids(self) -> NewId:
        return id_source(self.collection, self.random_hex)


class Site(NamedTuple):
    """Where a finding is, for its fixes."""

    file: MemoryFile
    span: Span
    context: Context

    @property
    def entry(self) -> tuple[int, Entry]:
        """The one that it lies in, with its first line."""
        nodes = self.file.document.nodes_between(self.span.line, self.span.line)
        return next((line, node) for line, node, _ in nodes if isinstance(node, Entry))


Fixes = Callable[[Site], Iterable[Fix]]
"""Findings are compared, so this is a plain function or a frozen value."""
Adjust = Callable[[MemoryFile, Iterable[Finding]], Iterable[Finding]]
"""Changes all the findings of a file for which a rule has one."""
Declare = Callable[[Callable[[Any, Any], Iterable[Finding]]], "Rule"]


@dataclass(frozen=True, eq=False)
class Rule:
    code: str
    severity: Severity
    explanation: str
    """The docstring of its check, which is its section in the manual: meaning, reason, limits and fixes."""
    reads: str
    """What its findings depend on, and so for how long they are remembered: `chunk`, `file` or `collection`."""
    roles: tuple[Role, ...]
    check: Callable[[Any, Any], Iterable[Finding]]
    adjust: Adjust | None
    in_order: bool = False

    @property
    def summary(self) -> str:
        """The first sentence of the explanation."""
        return " ".join(self.explanation.split()).partition(". ")[0].removesuffix(".") + "."

    def at(self, span: Span, message: str, fixes: Fixes | None = None, related: tuple[Place, ...] = ()) -> Finding:
        return Finding(self.code, self.severity, span, message, fixes, related)


def _declare(
    reads: str, code: str, severity: Severity, roles: tuple[Role, ...], adjust: Adjust | None, in_order: bool = False
) -> Declare:
    return lambda check: Rule(code, severity, check.__doc__ or "", reads, roles or tuple(Role), check, adjust, in_order)


def chunk_rule(code: str, severity: Severity) -> Declare:
    """Declares a check of a chunk of entries and the records. A keystroke repeats it for the chunks that changed."""
    return _declare("chunk", code, severity, (Role.ENTRIES,), None)


def file_rule(code: str, severity: Severity, *roles: Role, adjust: Adjust | None = None) -> Declare:
    """Declares a check of a file of those roles, or of any, that looks at no other file."""
    return _declare("file", code, severity, roles, adjust)


def collection_rule(code: str, severity: Severity, *roles: Role, in_order: bool = False) -> Declare:
    """Declares a check of a file against the rest of its collection.

    One that may have a finding for every entry yields them `in_order` of their spans, so that they are not all held.
    """
    return _declare("collection", code, severity, roles, None, in_order)
