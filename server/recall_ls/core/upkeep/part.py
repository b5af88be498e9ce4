"""Some lines of an index or a topic, which a review proposes by themselves."""

from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import ClassVar

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.extracts import outline_of
from recall_ls.core.plans.actions import ACTIONS, Action, Wording
from recall_ls.core.secrets import mask_quote
from recall_ls.core.text.measure import words


@dataclass(frozen=True)
class Part:
    noun: ClassVar[str] = "passage"
    actions: ClassVar[tuple[Action, ...]] = (Action.KEEP,)
    whole_files: ClassVar[frozenset[Path]] = frozenset()
    collection: Collection = field(compare=False)
    file: MemoryFile
    rows: range

    @property
    def line(self) -> int:
        return self.rows.start

    @property
    def id(self) -> str:
        """By the digest, it names the same text after the lines above it have changed."""
        last = f"-{self.rows.stop}" * (len(self.rows) > 1)
        return f"{self.file.path}:{self.line + 1}{last}@{self.digest}"

    @cached_property
    def digest(self) -> str:
        return digest(self._written)

    @property
    def text(self) -> str:
        return mask_quote(self._written, self.file.text)

    @property
    def words(self) -> int:
        return words(self._written)

    def wording(self, action: Action) -> Wording:
        return ACTIONS[action].wording

    def nearest(self, wanted: str) -> "Part | None":
        """The one of its height that has this digest."""
        starts = sorted(range(len(outline_of(self.file).lines)), key=lambda start: abs(start - self.line))
        parts = (Part(self.collection, self.file, range(start, start + len(self.rows))) for start in starts)
        return next((part for part in parts if part.digest == wanted), None)

    @property
    def _written(self) -> str:
        return "\n".join(outline_of(self.file).lines[self.line : self.rows.stop])


def digest(*texts: str) -> str:
    return blake2b("\0".join(texts).encode(errors="replace"), digest_size=6).hexdigest()
