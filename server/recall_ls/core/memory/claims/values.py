from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    OPEN = "open"
    VERSION = "version"
    UNBUILT = "unbuilt"


class Claim(NamedTuple):
    kind: Kind
    subject: str
    """`#141`, `!141`, a version or a path."""
    owner: str = ""
    """The words that say whose it is, if there are any. They must name the project."""
    may_be_issue: bool = False


class Evidence(NamedTuple):
    clause: str
    """Follows "Since then,"."""
    detail: str = ""
    """A finding adds it to the clause."""
    file: str = ""
    """The file that now exists, from the repository's top."""


Refuted = Mapping[Claim, Evidence]
