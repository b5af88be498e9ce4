"""The folders that Claude Code keeps for each project: their keys, and the way back from a key to a project."""

import json
import re
import string
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from recall_ls.core.advice import Remedy
from recall_ls.core.hosts.host import Owner, Stranded, System
from recall_ls.core.text.measure import utf16_units

_KEY_LENGTH = 200
_CWD = re.compile(r'"cwd":\s*("(?:[^"\\]|\\.)*+")')
_PATH = re.compile(r"(?<![\w./~:@-])(?:\.?\w[\w.-]*+/)++[\w-]++(?:\.\w++)++")
_REMOTE = re.compile(r"^[ \t]*url *=.*[/:]([^/:\s]+?)(?:\.git)?/?\r?$", re.MULTILINE)
_MOST_TRANSCRIPTS = 3
_MOST_FILES = 10
_MOST_PATHS = 40


@lru_cache(maxsize=4096)
def dashed(path: str) -> str:
    """It counts in UTF-16, so an emoji makes two dashes."""
    return re.sub("[^A-Za-z0-9]", lambda found: "-" * utf16_units(found[0]), path)


def project_key(folder: Path | str) -> str:
    """Claude Code's name for a project. A long one is cut, and ends in a 32-bit hash of the path, in base 36."""
    key = dashed(str(folder))
    if len(key) <= _KEY_LENGTH:
        return key
    number, digits = 0, ""
    for (unit,) in struct.iter_unpack("<H", str(folder).encode("utf-16-le", "surrogatepass")):
        number = (31 * number + unit + 2**31) % 2**32 - 2**31
    number = abs(number)
    while number:
        number, digit = divmod(number, 36)
        digits = (string.digits + string.ascii_lowercase)[digit] + digits
    return f"{key[:_KEY_LENGTH]}-{digits or 0}"


def keys_of(folder: Path) -> list[str]:
    """The keys that a project may have. The client takes the path as it was given, which the disk may spell otherwise.

    On macOS, its accents may have been composed. On Windows, VS Code gives the drive in lower case.
    """
    path = str(folder)
    spellings = path, normalize("NFC", path), path[0].lower() + path[1:]
    return list(dict.fromkeys(map(project_key, spellings)))


def _folded(system: System, key: str) -> str:
    return key.lower() if system.platform == "win32" else key


def project_for(system: System, folder: Path) -> Owner:
    """A key is lossy: `a-b`, `a.b` and `a/b` have the same. Transcripts name the project, but are soon cleared."""
    key = folder.parent.name
    if folder.name != "memory" or folder.parent.parent.name != "projects" or not (root := _root(system, key)):
        return Owner()
    on_disk = list(_on_disk(system, root, key))
    named = _in_transcripts(system, folder.parent) if len(on_disk) != 1 else None
    if named and system.is_folder(named):
        return Owner(named, True)
    return Owner(on_disk[0], True) if on_disk else Owner(named, False, named or _guessed(system, root, key))


def _guessed(system: System, folder: Path, key: str) -> Path:
    """The path that a key likely stood for: the folders that still exist, and the rest as one name."""
    rest = key[len(dashed(str(folder / "x"))) - 1 :]
    inner = (
        name for name in system.names(folder) if rest.startswith(f"{dashed(name)}-") and system.is_folder(folder / name)
    )
    return _guessed(system, folder / name, key) if (name := max(inner, key=len, default="")) else folder / rest


def _root(system: System, key: str) -> Path | None:
    """None for a key that a variable set, or that is from another kind of system."""
    if system.platform == "win32":
        return Path(f"{key[0].upper()}:/") if re.match("[A-Za-z]--", key) else None
    return Path("/") if key.startswith("-") else None


def _on_disk(system: System, folder: Path, key: str) -> Iterator[Path]:
    """The folders at or below this one that have the key."""
    key = _folded(system, key)
    if any(key == _folded(system, one) for one in keys_of(folder)):
        yield folder
    rest = key[len(dashed(str(folder / "x"))) - 1 : _KEY_LENGTH]
    starts = [rest[: end.start()] for end in re.finditer("(?<=.)(?:-|$)", rest)]
    # A folder that cannot be listed may still be passed through.
    by_key = _by_key(tuple(system.names(folder) or starts), system.platform == "win32")
    cut = [one for one in by_key if one.startswith(rest) and one != rest] if len(key) > _KEY_LENGTH else []
    for inner in (folder / name for one in (*starts, *cut) for name in by_key.get(one, ())):
        if system.is_folder(inner) and (rest or system.real(inner) == inner):
            yield from _on_disk(system, inner, key)


@lru_cache(maxsize=64)
def _by_key(names: tuple[str, ...], lower: bool) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in names:
        for key in {dashed(name), dashed(normalize("NFC", name))}:
            found.setdefault(key.lower() if lower else key, []).append(name)
    return found


def _in_transcripts(system: System, keyed: Path) -> Path | None:
    """A session may have run in a subfolder of the project, or have moved on to another."""
    for name in islice((name for name in system.names(keyed) if name.endswith(".jsonl")), _MOST_TRANSCRIPTS):
        for written in islice(_CWD.finditer(system.read(keyed / name)), _MOST_PATHS):
            with suppress(ValueError):
                cwd = Path(json.loads(written[1]))
                for up in cwd, *cwd.parents:
                    if _folded(system, project_key(up)) == _folded(system, keyed.name):
                        return up
    return None


# Stranded memory


def stranded_notes(system: System, projects: Path, top: Path) -> Iterator[str]:
    """Names the folder that a project likely left behind. Every request asks, so the cheap tests come first."""
    own, (name, beside) = _folded(system, project_key(top)), _ends_of_key(system, top)
    folded = {key: _folded(system, key) for key in system.names(projects)}
    keys = [key for key, one in folded.items() if one != own and (one.endswith(name) or one.startswith(beside))]
    # A project in a neighbour, or what is left of one, was not this project under another name.
    names = tuple(system.names(top.parent) if keys else ())
    neighbours = [beside + one for one in _by_key(names, system.platform == "win32")]
    inside = tuple(f"{one}-" for one in neighbours if one != own)
    keys = [
        k for k in keys if (one := folded[k]) not in neighbours and (one.endswith(name) or not one.startswith(inside))
    ]
    likely: list[tuple[int, Path]] = []
    for folder in (projects / key / "memory" for key in keys):
        if not any(one.lower().endswith(".md") for one in system.names(folder)):
            continue
        if (weight := _evidence(system, folder, top)) and not _is_adopted(system, folder):
            likely.append((weight, folder))
    likely.sort(reverse=True)
    is_toss_up = len(likely) > 1 and likely[0][0] == likely[1][0] == 1
    if likely and not is_toss_up and not _has_all(system, projects / own / "memory", folder := likely[0][1]):
        was = _former_place(system, folder, top)
        note = Stranded(
            f"The project {was} is no longer there, and may have been moved or renamed to {top}. ",
            "To bring its memory here, run ",
            Remedy("adopt", (folder,)),
            ".",
        )
        note.folder, note.was = folder, was
        yield note


def _is_adopted(system: System, folder: Path) -> bool:
    """By this project or by any other."""
    projects = folder.parent.parent
    records = (projects / key / "memory" / ".recall" / "topics.json" for key in system.names(projects))
    return any(f'"{folder.parent.name}/memory"' in system.read(file) for file in records)


def _former_place(system: System, folder: Path, top: Path) -> Path:
    """Without a transcript, it was a neighbour or a namesake."""
    owner, key, (name, beside) = project_for(system, folder), folder.parent.name, _ends_of_key(system, top)
    if owner.path or not owner.was:
        return owner.path or Path(key)
    if _folded(system, key).startswith(beside):
        return top.parent / key[len(beside) :]
    return Path(str(owner.was)[: -len(name)], top.name)


def _ends_of_key(system: System, top: Path) -> tuple[str, str]:
    """How the key of a namesake ends, and how that of a neighbour starts."""
    return _folded(system, f"-{dashed(top.name)}"), _folded(system, dashed(str(top.parent / "x"))[:-1])


def _evidence(system: System, folder: Path, top: Path) -> int:
    """How much speaks for a memory folder having been this project's. A neighbour may simply have been deleted."""
    key, (own_name, beside) = _folded(system, folder.parent.name), _ends_of_key(system, top)
    if next(_on_disk(system, _root(system, key) or Path(top.anchor), key), None):
        return 0
    texts = islice(_texts(system, folder), _MOST_FILES)
    named = list(dict.fromkeys(path for text in texts for path in _paths_in(text)))[:_MOST_PATHS]
    found = sum(system.exists(top / path) for path in named)
    remotes = {beside + _folded(system, dashed(one)) for one in _REMOTE.findall(system.read(top / ".git" / "config"))}
    weight = 2 * (found >= 3 or 0 < len(named) <= 2 * found) + 2 * (key in remotes) + system.was_renamed(top)
    has_name = key.endswith(own_name)
    if (len(named) >= 5 and not found) or not (weight or has_name):
        return 0
    if old := _in_transcripts(system, folder.parent):
        is_beside, has_name = old.parent == top.parent, old.name == top.name
    else:  # `my-api` beside `api` cannot be told from `my/api`, and is the likelier.
        is_beside = key.startswith(beside)
        has_name = has_name and not is_beside
    return weight + 2 * has_name if (has_name or is_beside) and not (old and system.is_folder(old)) else 0


@lru_cache(maxsize=256)
def _paths_in(text: str) -> list[str]:
    return _PATH.findall(text)


def _has_all(system: System, own: Path, stranded: Path) -> bool:
    lines = {line.strip() for text in _texts(system, own) for line in text.splitlines()} | {""}
    return all(line.strip() in lines for text in _texts(system, stranded) for line in text.splitlines())


def _texts(system: System, folder: Path, depth: int = 3) -> Iterator[str]:
    for name in (name for name in system.names(folder) if name[0] != "."):
        if name.lower().endswith(".md"):
            yield system.read(folder / name)
        elif depth:
            yield from _texts(system, folder / name, depth - 1)
