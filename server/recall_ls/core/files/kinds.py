"""What a file is to its host, and where a memory stands."""

from enum import Enum, StrEnum, auto


class Tier(StrEnum):
    """How near to hand a host keeps a file."""

    WORKING = "working"
    REGISTER = "register"
    ARCHIVE = "archive"
    DAILY = "daily"
    TOPIC = "topic"

    @property
    def is_live(self) -> bool:
        return self in (Tier.WORKING, Tier.REGISTER)


class Role(Enum):
    """What a file is to its host, which decides the rules that it gets and how it is recalled."""

    ENTRIES = auto()
    """Bullets that get IDs and records."""
    TOPIC = auto()
    """One subject, recalled as a whole."""
    INDEX = auto()
    """Links to the topics, and perhaps notes."""
    NOTES = auto()
    """Bullets and paragraphs on any subject, each recalled by itself."""
    EXTRA = auto()
    """Lies among the topics and is recalled like one, but the host expects nothing of it: a README."""
    GENERATED = auto()
    """The host writes it anew from other files, so it is neither searched nor ever changed."""
    CONFLICT = auto()
    """A sync program's second copy of another file. It is only reported."""
    LOG = auto()
    """Searched, and never given to an assistant."""


class Status(StrEnum):
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"
    UNSETTLED = "unsettled"
