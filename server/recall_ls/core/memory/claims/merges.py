"""Which pull requests the messages of some commits show to be merged."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_MERGE = re.compile(
    r"(?:Merge (?:pull request|PR) #|Merged PR |Pull request #|Auto merge of #|Merge #)(\d+)\b"
    r"|Merge pull request '.*' \(#(\d+)\) from |Merged in .* \(pull request #(\d+)\)"
)
"""GitHub, Azure, Bitbucket and Gitea."""
_GITLAB = re.compile(r"^See merge request \S*?(!\d+)\s*$", re.MULTILINE)
_SQUASH = re.compile(r"\((?:PR )?([#!]\d+)\)(?: \[[^\]]*\])?\s*$")
_ON_THE_BRANCH = re.compile(r"(?i)^(?:fixup!|squash!|wip\b)|\b(?:address|appl)\w* .*\b(?:review|feedback|comments)\b")
_REVERT = re.compile(r"(?i)revert\b")
_REVERTED = re.compile(r"This reverts commit ([0-9a-f]{7})")
_REVERTED_PULL = re.compile(r"^(?:Reverts \S*?|This reverts (?:merge|pull) request )([#!]\d+)", re.MULTILINE)


class Commit(NamedTuple):
    id: str
    day: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def merges_in(commits: Iterable[Commit]) -> dict[str, Commit]:
    """By `#141` or `!141`, from commits that come newest first. One that was reverted is left out."""
    merged: dict[str, Commit] = {}
    squashed: dict[str, list[Commit]] = {}
    undone: set[str] = set()
    for commit in commits:
        subject, squash = commit.subject, _SQUASH.search(commit.subject)
        if commit.id[:7] in undone:
            continue
        undone.update(_REVERTED.findall(commit.message), _REVERTED_PULL.findall(commit.message))
        if _REVERT.match(subject):
            is_own = squash and re.search(r"[#!]\d|\"", subject[: squash.start()])
            undone.update(re.findall(r"[#!]\d+", subject[: squash.start()] if squash and is_own else subject))
        if found := _MERGE.match(subject):
            merged.setdefault(f"#{found[found.lastindex or 0]}", commit)
        elif found := _GITLAB.search(commit.message):
            merged.setdefault(found[1], commit)
        elif squash and not _ON_THE_BRANCH.search(subject):
            squashed.setdefault(squash[1], []).append(commit)
    # Different commits that end in one number refer to an issue, or are the work on a branch.
    alone = {name: some[-1] for name, some in squashed.items() if len({one.subject for one in some}) == 1}
    return {name: commit for name, commit in (alone | merged).items() if name not in undone}
