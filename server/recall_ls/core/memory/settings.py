"""Settings, and how they are read from `config.toml` or an editor."""

import difflib
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from recall_ls.core.assistants.registry import ASSISTANTS
from recall_ls.core.findings import FILE_START, Problem, Severity, whole_line
from recall_ls.core.markdown.attributes import DEFAULT_LABELS
from recall_ls.core.secrets import find_secrets, mask_secrets
from recall_ls.core.text.edits import Span
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.wording import clipped

PROJECT_FILE = PurePath("memory/.recall/config.toml")
FORMAT = 1

Source = Literal["project", "user", "editor"]


@dataclass(frozen=True)
class Settings:
    severity: Mapping[str, Severity | None] = field(default_factory=dict)
    attribute_labels: tuple[str, ...] = DEFAULT_LABELS
    exclude: tuple[str, ...] = ()
    budget: int = 1500
    stale_days: int = 30

    def overridden(self, values: Mapping[str, Any]) -> "Settings":
        own = {key: value for key, value in values.items() if key not in _USER_ONLY}
        return replace(self, **{**own, "severity": {**self.severity, **values.get("severity", {})}})


class Config(NamedTuple):
    """What a `config.toml` says."""

    values: Mapping[str, Any] = {}
    problems: tuple[Problem, ...] = ()
    blocker: Problem | None = None
    """The first problem that leaves it unknown which files count, or which lines are attributes."""


class Complaint(NamedTuple):
    key: str
    message: str


_MOST_COMPLAINTS = 50
DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')[ \t]*+){32}""")
"""A dotted key of many parts, which `tomllib` parses in quadratic time and memory."""
_USER_ONLY = ("memories", "model", "follow_links", "show_recalled", "share")
_VITAL = ("exclude", "attribute_labels", "format")
_SEVERITIES = {"off": None, "info": Severity.INFORMATION, "warn": Severity.WARNING} | {str(s): s for s in Severity}


def read_settings(
    raw: Mapping[str, object], codes: Collection[str], source: Source
) -> tuple[dict[str, Any], list[Complaint]]:
    """The usable values of `raw` as arguments for `Settings.overridden`, and what is wrong with the others."""
    values: dict[str, Any] = {}
    complaints: list[Complaint] = []
    for spelled, value in raw.items():
        key = re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", spelled).lower()
        if value is None:
            continue
        if key == "severity" and isinstance(value, Mapping):
            values[key] = _read_severities(value, codes, complaints)
        elif key == "format" and source != "editor":
            later = f"This file is not in format {FORMAT}, and may be from a later version of recall-ls."
            complaints += [] if value == FORMAT else [Complaint(spelled, later)]
        elif key in _USER_ONLY and source == "project":
            complaints.append(
                Complaint(spelled, f"A project cannot set `{key}`, so it is ignored. Move it to your own settings.")
            )
        elif key == "share" and source == "editor":
            complaints.append(Complaint(spelled, "An editor cannot set `share`. Run `recall setup` with `--share`."))
        elif key == "share" and isinstance(value, Mapping):
            values[key] = _read_sharing(value, complaints)
        elif key in _READERS:
            expected, read = _READERS[key]
            if (usable := read(value)) is None:
                complaints.append(Complaint(spelled, f"`{key}` must be {expected}."))
            elif key in _USER_ONLY and find_secrets(str(usable)):  # Status and errors show these names and paths.
                complaints.append(
                    Complaint(spelled, f"`{key}` seems to hold a secret, so it is ignored. Remove the secret.")
                )
            else:
                values[key] = usable
        elif source != "editor":  # An editor's section also holds the settings of its client.
            complaints.append(Complaint(spelled, _unknown("setting", spelled, _READERS)))
    return values, complaints


def read_config(text: str, codes: Collection[str], source: Source) -> Config:
    import tomllib

    lines = split_lines(text)
    for number, line in enumerate(lines):
        if DEEP_KEY.search(line):
            return unusable_config("has a key that is nested past the limit of 32 levels", whole_line(number, line))
    try:
        raw = tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        number = int(place[1]) - 1 if place else len(lines) - 1
        return unusable_config(f"is not valid TOML: {mask_secrets(str(error))}", whole_line(number, lines[number]))
    values, complaints = read_settings(raw, codes, source)

    def placed(complaint: Complaint) -> Problem:
        return Problem(_span_of(complaint.key, lines), complaint.message)

    keys = (*_VITAL, "memories") if source == "user" else _VITAL
    vital = (one for one in complaints if difflib.get_close_matches(one.key.lower(), keys))
    return Config(values, tuple(map(placed, complaints[:_MOST_COMPLAINTS])), next(map(placed, vital), None))


def unusable_config(cause: str, span: Span = FILE_START) -> Config:
    message = f"config.toml {cause}. Mend it: until then nothing is written, and no model is sent this memory."
    return Config({}, (Problem(span, message),), Problem(span, message))


def _read_severities(
    raw: Mapping[str, object], codes: Collection[str], complaints: list[Complaint]
) -> dict[str, Severity | None]:
    severities = {}
    for spelled, level in raw.items():
        code, name = spelled.lower().replace("_", "-"), "off" if level is False else str(level).lower()
        if level is None:
            continue
        if code not in codes:
            complaints.append(Complaint(spelled, _unknown("finding code", spelled, codes)))
        elif name not in _SEVERITIES:
            complaints.append(Complaint(spelled, f"The severity of `{code}` must be {', '.join(Severity)} or off."))
        else:
            severities[code] = _SEVERITIES[name]
    return severities


def _read_sharing(raw: Mapping[str, object], complaints: list[Complaint]) -> dict[str, tuple[str, ...]]:
    """Any fault leaves it in doubt what the user agreed to, so then nothing is shared."""
    sharing = {}
    for reader, value in raw.items():
        owners = _strings(value)
        fault = "Each value must be a list of assistants." if owners is None else sharing_fault(reader, owners)
        if fault:
            complaints.append(Complaint(reader, f"`share` is ignored, so no memory is shared. {fault}"))
            return {}
        sharing[reader] = tuple(dict.fromkeys(owners or ()))
    return sharing


def sharing_fault(reader: str, owners: Collection[str]) -> str:
    """Why one assistant cannot be given the memory of these others, if it cannot."""
    for name in reader, *owners:
        if name not in ASSISTANTS:
            return f"`{clipped(mask_secrets(name), 60)}` is no assistant. Name one of {', '.join(ASSISTANTS)}."
    for owner in owners:
        if owner == reader:
            return f"{reader} cannot share memory with itself."
        if not ((host := ASSISTANTS[owner].own) and any("*" in place for place in host.in_home)):
            return f"{owner} keeps no memory for each project, so it has none to share."
    return ""


def _strings(value: object) -> tuple[str, ...] | None:
    if isinstance(value, list | tuple) and all(isinstance(item, str) and item.strip() for item in value):
        return tuple(value)
    return None


def _whole_number(most: int) -> Callable[[object], int | None]:
    return lambda value: value if type(value) is int and 0 < value <= most else None


_READERS: dict[str, tuple[str, Callable[[object], object]]] = {
    "severity": ("a table from finding codes to severities", lambda _: None),
    "attribute_labels": ("a list of labels", _strings),
    "exclude": ("a list of patterns", _strings),
    "budget": ("a whole number of words, from 1 to 10,000,000", _whole_number(10_000_000)),
    "stale_days": ("a whole number of days, from 1 to 36,500", _whole_number(36_500)),
    "memories": ("a list of folders", _strings),
    "follow_links": ("a list of folders", _strings),
    "share": ('a table such as `share.codex = ["claude-code"]`', lambda _: None),
    "show_recalled": ("`true` or `false`", lambda value: value if isinstance(value, bool) else None),
    "model": ("a model's name, a folder or `off`", lambda value: value if isinstance(value, str) else None),
}


def _unknown(what: str, name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    advice = f"Did you mean `{close[0]}`?" if close else "Remove it."
    return f"`{clipped(mask_secrets(name), 60)}` is not a known {what}. {advice}"


def _span_of(key: str, lines: list[str]) -> Span:
    """The line that sets `key` or opens its table, and not one that has the word in a value."""
    name = rf"(?<![\w-]){re.escape(key)}[\"']?[ \t]*"
    naming = re.compile(rf"[ \t]*\[[^#]*?{name}[.\]]|(?:[^#=]*?|[^#]*?[{{,][ \t]*[\"']?){name}[.=]")
    return next((whole_line(number, line) for number, line in enumerate(lines) if naming.match(line)), FILE_START)
