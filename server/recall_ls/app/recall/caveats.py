"""What is known against a memory, to be sent with it. Nothing here waits for git: `refreshing.py` asks that."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from recall_ls.app.check.project_claims import built, passed
from recall_ls.app.check.project_files import is_on, project_of
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.memory.claims.reading import claims_of
from recall_ls.core.memory.claims.values import Kind, Refuted
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.project_paths import Gone, written_paths
from recall_ls.core.rules.topics.outdated_claim import outdated_claim, outdated_mentions
from recall_ls.core.rules.topics.stale_path import stale_mentions, stale_path
from recall_ls.core.text.paths import joined
from recall_ls.core.text.wording import one_line
from recall_ls.disk.conversations import digest
from recall_ls.disk.git import head_mark
from recall_ls.disk.known_facts import Facts, KnownFacts
from recall_ls.disk.system import LocalSystem

MOST_CAVEATS = 3
_LONGEST = 160
_LONGEST_PATH = 70


class Caveat(NamedTuple):
    path: Path
    line: int
    """Where the entry, paragraph or description starts that it is about."""
    subject: str
    """As memory writes it."""
    clause: str


def caveats_of(collection: Collection, file: MemoryFile) -> list[Caveat]:
    """A fact counts only at the commit that it was found at, and while the files on disk bear it out."""
    if (project := project_of(collection)) is None:
        return []
    git_top = LocalSystem().git_top(project)
    facts, top = KnownFacts(collection.root, project).read() if git_top else Facts(), git_top or project
    facts = facts if facts.head and facts.head == head_mark(LocalSystem(), top) else Facts()
    found = []
    if is_on(outdated_claim, collection):
        refuted = _refuted(file, project, git_top, facts)
        for one in outdated_mentions(collection, file, refuted):
            found.append(Caveat(file.path, one.line, one.claim.subject, excerpt(refuted[one.claim].clause, _LONGEST)))
    if facts.gone and is_on(stale_path, collection):
        gone = dict(_gone(file, project, top, facts))
        for mention in stale_mentions(collection, file, gone):
            old, new = excerpt(mention.written, _LONGEST_PATH), gone[mention.written].moved_to
            clause = f"`{old}` moved to `{excerpt(new, _LONGEST)}`" if new else f"`{old}` was deleted"
            found.append(Caveat(file.path, mention.span.line - mention.row, mention.written, clause))
    return found


def in_words(caveats: Iterable[Caveat], shown: str = "", most: int = MOST_CAVEATS) -> str:
    """One sentence, or nothing. First come those about the text that is `shown`."""
    clauses = list(dict.fromkeys(one.clause for one in sorted(caveats, key=lambda one: one.subject not in shown)))
    more = [f"and `recall check` has {len(clauses) - most} more"] * (len(clauses) > most)
    return one_line(f"Since then, {'; '.join([*clauses[:most], *more])}.") if clauses else ""


def _refuted(file: MemoryFile, project: Path, git_top: Path | None, facts: Facts) -> Refuted:
    """What needs no git is looked up now."""
    claims, top = claims_of(file), git_top or project
    known = {one: evidence for one in claims if (evidence := facts.refuted.get(digest(*one)))}
    files = {one: evidence.file for one, evidence in known.items() if evidence.file}
    if git_top is None:
        planned = (one for one in claims if one.kind is Kind.UNBUILT)
        places = {one: joined(top, one.subject) for one in planned}
        files = {one: at.relative_to(top).as_posix() for one, at in places.items() if at.is_relative_to(top)}
    merges = {one: evidence for one, evidence in known.items() if one.kind is Kind.OPEN}
    versions = [one for one in claims if one.kind is Kind.VERSION]
    return merges | dict([*built(files, top), *passed(versions, project, top)])


def _gone(file: MemoryFile, project: Path, top: Path, facts: Facts) -> Iterator[tuple[str, Gone]]:
    for written in written_paths(file):
        if gone := facts.gone.get(digest(written)):
            is_back = any(map(os.path.lexists, (top / gone.path, top / written, project / written)))
            if not is_back and (gone.moved_to is None or os.path.lexists(top / gone.moved_to)):
                yield written, gone
