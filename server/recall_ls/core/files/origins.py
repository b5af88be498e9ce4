"""What an adopted file was like when it was last adopted. `topics.json` keeps that as digests, and never as text."""

from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

from recall_ls.core.secrets import find_secrets
from recall_ls.core.text import exact_json
from recall_ls.core.text.lines import normalized, split_lines

FIELD = "origins"
"""In a topic's record, which follows it to a new name, and goes when the topic is forgotten."""
_SECRET = "-"
"""In place of a line's digest, against which a password could be guessed."""


class Origin(NamedTuple):
    lines: tuple[str, ...] = ()
    listed: tuple[str, ...] = ()
    """Its items in the index, as far as they have been adopted."""
    record: Mapping[str, str] = {}

    def to_json(self) -> dict[str, Any]:
        fields = {"lines": " ".join(self.lines), "index": " ".join(self.listed), "record": dict(self.record)}
        return {name: value for name, value in fields.items() if value}

    def text(self, known: Iterable[tuple[str, str]]) -> str:
        """The earlier text, as far as its lines are among the `known`. Each comes with how it is to be written."""
        spelled = {short_digest(line): written for line, written in known}
        return "".join(spelled.get(one, f"\0{one}") + "\n" for one in self.lines)


def origins_in(record: Mapping[str, Any]) -> Mapping[str, Any]:
    """By the digest of the folder and the name that each was adopted from."""
    return found if isinstance(found := record.get(FIELD), dict) else {}


def read_origin(raw: object) -> Origin | None:
    if not isinstance(raw, dict):
        return None
    lines, index = (tuple(str(raw.get(name, "")).split()) for name in ("lines", "index"))
    return Origin(lines, index, record if isinstance(record := raw.get("record"), dict) else {})


def line_digests(text: str) -> tuple[str, ...]:
    lines = split_lines(normalized(text))
    if not find_secrets(text):
        return tuple(map(short_digest, lines))
    return tuple(_SECRET if find_secrets(line) else short_digest(line) for line in lines)


def field_digests(record: Mapping[str, Any]) -> dict[str, str]:
    return {name: short_digest(exact_json.dumps(value)) for name, value in record.items() if name != FIELD}


def digest(*texts: str) -> str:
    return blake2b("\0".join(map(normalized, texts)).encode(errors="replace"), digest_size=8).hexdigest()


def short_digest(text: str) -> str:
    return digest(text)[:8]
