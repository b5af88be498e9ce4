"""The fixes of findings. Each is planned only once it is chosen, on the text as it is then."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.header.quoting import quoted
from recall_ls.core.operations import EditFile, Operation, Plan, ResaveFile
from recall_ls.core.text.edits import Edit, Span
from recall_ls.core.text.lines import split_lines


class Resave(StrEnum):
    UTF_8 = "utf-8"
    """Without a BOM."""
    LF = "lf"


class Difference(NamedTuple):
    """Two texts that a preview compares, below its heading."""

    heading: str
    before: str = ""
    after: str = ""


class Fix(NamedTuple):
    title: str
    plan: Callable[[], Plan] | str
    """Or the name of a command that shows a preview first."""
    preferred: bool = False
    automatic: bool = False
    """Whether `recall check --fix` applies it: it invents no text, and there is nothing to choose."""
    in_bulk: bool = False
    """Whether it mends the other findings of its kind too, and so is offered once."""
    done: str = ""
    """What to tell the user, where the editor does not show it."""
    obstacle: str = ""
    """Why it cannot be applied now, as a clause."""
    preview: Difference | None = None
    """If it has one, the user sees that and is asked first."""
    paths: Mapping[str, Path] = {}
    """The arguments of the command that it names."""


@dataclass(frozen=True)
class Rewrite:
    """The one fix of a finding, where that is known along with the finding and stays within its file."""

    title: str
    edits: tuple[Edit, ...] = ()
    automatic: bool = False
    resave: Resave | None = None

    def __call__(self, site: tuple[MemoryFile, Span, object]) -> Iterator[Fix]:
        file, encoding = site[0], site[0].content.encoding
        change: Operation = EditFile(file.path, file.text, self.edits)
        if self.resave is Resave.LF:
            change = ResaveFile(file.path, file.text, "\n".join(split_lines(file.text)), encoding, encoding)
        elif self.resave:
            change = ResaveFile(file.path, file.text, file.text, encoding, self.resave.value)
        yield Fix(self.title, lambda: Plan((change,)), preferred=True, automatic=self.automatic)


def editing(file: MemoryFile, *edits: Edit) -> Plan:
    return Plan((EditFile(file.path, file.text, edits),))


def quoting(file: MemoryFile, start: int, end: int) -> Rewrite:
    return Rewrite("Quote the value", (file.offsets.edit(start, end, quoted(file.text[start:end])),), automatic=True)
