"""The version that a project gives itself."""

import json
import re
import tomllib
from collections.abc import Sequence
from typing import Any, NamedTuple

from recall_ls.core.memory.claims.values import Claim

_TABLES = {
    "package.json": [""],
    "composer.json": [""],
    "deno.json": [""],
    "pyproject.toml": ["project", "tool.poetry"],
    "Cargo.toml": ["package", "workspace.package"],
}
_LINES = {
    "pubspec.yaml": r"^version: *[\"']?([^\s\"']+)",
    "setup.cfg": r"^version *= *(\S+)",
    "gradle.properties": r"^version *= *(\S+)",
    "pom.xml": r"(?s)\A(?:<parent>.*?</parent>|(?!<dependenc|<build|<parent>).)*?<version>([^<]+)",
    "VERSION": r"\A\s*v?(\S+)\s*\Z",
}
MANIFESTS = (*_TABLES, *_LINES)

_VERSION = re.compile(r"(\d{1,9}(?:\.\d{1,9})+)(?:[-.]?(a|b|rc)(?:lpha|eta)?\.?(\d{0,9}))?(?:\+[\w.-]+)?")
"""It leaves out `-dev` and `-SNAPSHOT`, which name a version that is yet to come."""
_TOOLS = "node nodejs python java rust go ruby php npm pnpm yarn bun deno docker postgres postgresql mysql redis sqlite"


class Manifest(NamedTuple):
    file: str
    version: str
    name: str
    others: frozenset[str]
    """The names of its dependencies, and of other things whose versions a project notes."""


def read_manifest(file: str, text: str) -> Manifest | None:
    """None if it is faulty, or states no version. `file` is its path."""
    kind, own, others = file.rpartition("/")[2], dict[str, Any](), set(_TOOLS.split())
    if kind in _LINES:
        own = {"version": found[1]} if (found := re.search(_LINES[kind], text, re.MULTILINE)) else {}
    else:
        try:
            whole = json.loads(text) if kind.endswith(".json") else tomllib.loads(text)
            others |= _dependencies(whole)
        except (ValueError, RecursionError):
            return None
        tables = (_table(whole, keys) for keys in _TABLES[kind])
        own = next((one for one in tables if isinstance(one.get("version"), str)), {})
    version, name = own.get("version", ""), str(own.get("name", "")).lower()
    return Manifest(file, version, name, frozenset(others - {name})) if _VERSION.fullmatch(version) else None


def later_manifest(claim: Claim, manifests: Sequence[Manifest], project: str) -> Manifest | None:
    """The one that has passed the version, unless another that the claim may mean has not."""
    meant = [one for one in manifests if _may_mean(claim, one, project.lower())]
    return meant[0] if meant and all(_is_later(one.version, claim.subject) for one in meant) else None


def _may_mean(claim: Claim, manifest: Manifest, project: str) -> bool:
    if claim.owner:
        names = manifest.name, manifest.name.rpartition("/")[2], manifest.file.lower(), project
        return _letters(claim.owner) in map(_letters, names)
    return manifest.others.isdisjoint(re.findall(r"\w+(?:-\w+)*", claim.setting))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _is_later(version: str, stated: str) -> bool:
    """1.2.5 is still version 1.2."""
    new, old = _VERSION.fullmatch(version), _VERSION.fullmatch(stated.lower())
    if not (new and old):
        return False
    numbers = [list(map(int, one[1].split("."))) for one in (new, old)]
    ours, theirs = ((one[2] or "z", int(one[3] or 0)) for one in (new, old))
    return (numbers[0][: len(numbers[1])], ours) > (numbers[1], theirs)


def _table(whole: Any, keys: str) -> dict[str, Any]:
    for key in filter(None, keys.split(".")):
        whole = whole.get(key) if isinstance(whole, dict) else None
    return whole if isinstance(whole, dict) else {}


def _dependencies(table: Any) -> set[str]:
    names: set[str] = set()
    for key, value in table.items() if isinstance(table, dict) else ():
        if re.search(r"(?i)dependenc|require", key) and isinstance(value, dict | list):
            names |= {found[0].lower() for one in value if (found := re.search(r"\w+(?:-\w+)*", str(one)))}
        else:
            names |= _dependencies(value)
    return names
