"""The pull requests that a history has merged."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_MERGE = re.compile(r"Merged? (?:pull request|PR) #?(\d+)\b")
_SQUASH = re.compile(r"\(([#!]\d+)\)$")
_GITLAB = re.compile(r"^See merge request [\w./-]*(!\d+)", re.MULTILINE)
_REVERTED = re.compile(r"This reverts (?:commit (\w+)|merge request (!\d+))|Reverts [\w./-]*(#\d+)|/revert-(\d+)-")
_QUOTED = re.compile(r'(?:\(|pull request )([#!]\d+)(?=[^"]{0,200}")')
_ISSUE = re.compile(r"\b(?:issue|fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?):? (#\d+)", re.IGNORECASE)


class Commit(NamedTuple):
    id: str
    date: str
    message: str


class Merge(NamedTuple):
    commit: Commit
    is_squash: bool
    """People also end a subject with the number of an issue."""


def merges_in(commits: Iterable[Commit]) -> dict[str, Merge]:
    """By `#141` or `!141`, without those that were reverted. `commits` are newest first."""
    merges: dict[str, Merge] = {}
    reverted, issues = set[str](), set[str]()
    for commit in commits:
        subject = commit.message.partition("\n")[0].strip()
        if commit.id in reverted:
            continue
        if "evert" in commit.message:
            reverted.update(a or b or c or f"#{d}" for a, b, c, d in _REVERTED.findall(commit.message))
            reverted.update(_QUOTED.findall(subject) if subject.startswith("Revert") else ())
        if found := _MERGE.match(subject):
            merges[f"#{found[1]}"] = Merge(commit, False)
        elif found := _GITLAB.search(commit.message):
            merges[found[1]] = Merge(commit, False)
        elif found := _SQUASH.search(subject):
            merges.setdefault(found[1], Merge(commit, True))
            issues.update(number for number in _ISSUE.findall(commit.message) if number == found[1])
    return {key: one for key, one in merges.items() if key not in reverted and not (one.is_squash and key in issues)}
