"""Tells other programs' changes from ours, by the versions that we last saw and our own steps since."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.markdown.header.reading import read_header
from recall_ls.core.operations import CreateFile, DeleteFile, EditFile, Operation, RenameFile, rewriting
from recall_ls.core.text.lines import same_lines, split_lines

StepId = tuple[str, int]
"""A change's ID, and a step's number in it."""


class Version(NamedTuple):
    text: str | None = None
    """None for a file that is there, and of which no copy may or can be kept."""
    encoding: str = "utf-8"
    mode: int | None = None
    modified: float | None = None
    stands_for: str = ""
    """The digest of the file's real text, if a purge has taken something out of this one."""

    def purged(self, rest: str | None) -> "Version":
        return self._replace(text=rest, stands_for=self.stands_for or _digest(self.text or ""))

    def is_still(self, now: "Version") -> bool:
        return self == now or bool(self.stands_for and now.text is not None and self.stands_for == _digest(now.text))


class Comparison(NamedTuple):
    versions: dict[Path, Version]
    inverses: list[Operation]
    """Of what other programs did."""
    awaited: set[StepId]
    """Our steps that may yet reach the disk, when an editor saves."""


class _Write(NamedTuple):
    before: str | None
    after: str | None
    steps: frozenset[StepId] = frozenset()
    """Those to wait for, if it is not on disk."""


def compare(seen: Mapping[Path, Version], ours: Mapping[StepId, Operation], now: Mapping[Path, Version]) -> Comparison:
    """`ours` are the inverses of our steps since, the oldest first. Any of them may not have taken place."""
    found = Comparison(dict(now), [], set())
    writes = _writes(seen, ours, now, found.awaited)
    for path in sorted(seen.keys() | now.keys()):
        old, new = seen.get(path), now.get(path)
        if old and new and old.is_still(new):
            found.versions[path] = old
            if old.stands_for or path not in writes:
                continue
        if (old and (old.text is None or (old.stands_for and new))) or (new and new.text is None):
            continue  # There is nothing to compare, or the difference would show what was purged.
        chain = [_Write(None, old.text if old else None), *writes.get(path, ())]
        landed = _last_landed(chain, new.text if new else None)
        found.awaited.update(*(one.steps for one in chain[landed + 1 :]))
        found.inverses.extend(_between(path, chain[: landed + 1]))
        was, text = chain[landed].after, new.text if new else None
        if was is None and text is not None:
            found.inverses.append(DeleteFile(path, text))
        elif was is not None and text is None:
            found.inverses.append(CreateFile(path, was, *(old or Version())[1:4]))
        elif was is not None and text is not None and not (same_lines(was, text) if landed else was == text):
            found.inverses.append(rewriting(path, text, was))
    return found._replace(inverses=list(_with_renames(found.inverses)))


def _writes(
    seen: Mapping[Path, Version], ours: Mapping[StepId, Operation], now: Mapping[Path, Version], awaited: set[StepId]
) -> dict[Path, list[_Write]]:
    writes: defaultdict[Path, list[_Write]] = defaultdict(list)
    for step, inverse in ours.items():
        if not isinstance(inverse, RenameFile):
            after, before = inverse.texts
            writes[inverse.path].append(_Write(before, after, frozenset([step] * isinstance(inverse, EditFile))))
        elif inverse.path not in now:
            awaited.update([step] if inverse.to in now else [])
        else:  # An editor can move a file before it has saved our edits to it.
            old = [_Write(None, seen[inverse.to].text)] if inverse.to in seen else []
            writes[inverse.path] += (one._replace(steps=one.steps | {step}) for one in [*old, *writes[inverse.to]])
            writes[inverse.to].append(_Write(None, None))
    return dict(writes)


def _last_landed(chain: Sequence[_Write], text: str | None) -> int:
    """The write that the file's text is closest to, and of equals the last."""
    texts = {at: one.after for at, one in enumerate(chain) if one.after is not None}
    if text is None:
        return max((at for at in range(len(chain)) if at not in texts), default=0)
    if len(chain) == 1 or not texts:
        return 0
    lines = _lines(text)

    def distance(at: int) -> tuple[int, bool, int]:
        other = _lines(texts[at])
        return ((other - lines) + (lines - other)).total(), not same_lines(texts[at], text), -at

    return min(texts, key=distance)


def _between(path: Path, chain: Sequence[_Write]) -> Iterator[Operation]:
    """A write of ours may have started from a text that we had not seen, such as an editor's unsaved one."""
    for at, (before, _, _) in enumerate(chain[1:], 1):
        known = [one.after for one in chain[:at] if one.after is not None]
        if before is not None and known and not any(same_lines(before, text) for text in known):
            yield rewriting(path, before, known[-1])


def _with_renames(inverses: Sequence[Operation]) -> Iterator[Operation]:
    """A file has not vanished if a new one has its body."""
    new = {_body(one.text): one for one in inverses if isinstance(one, DeleteFile)}
    gone = (one for one in inverses if isinstance(one, CreateFile) and new and _body(one.text).strip())
    moved = {one: to for one in gone if (to := new.pop(_body(one.text), None))}
    arrived = set(moved.values())
    for inverse in inverses:
        if isinstance(inverse, CreateFile) and (to := moved.get(inverse)):
            yield RenameFile(to.path, inverse.path)
            yield from [rewriting(to.path, to.text, inverse.text)] if to.text != inverse.text else []
        elif inverse not in arrived:
            yield inverse


def _body(text: str) -> str:
    return text[read_header(text).body_start :]


def _lines(text: str) -> Counter[str]:
    return Counter(filter(None, split_lines(text)))


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=16).hexdigest()
