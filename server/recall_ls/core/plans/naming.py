"""Gives a topic its file name, when it is made and when it is renamed."""

import re
from collections.abc import Mapping
from pathlib import Path
from unicodedata import category, normalize

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.markdown.header.quoting import as_value
from recall_ls.core.markdown.links import has_md_suffix
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import Plan
from recall_ls.core.plans.relinking import relink, wiki_name
from recall_ls.core.plans.topic_draft import TopicDraft
from recall_ls.core.plans.topics import readable
from recall_ls.core.secrets import find_secrets
from recall_ls.core.text.paths import joined
from recall_ls.core.text.wording import clipped, is_unicode

_UNPORTABLE = re.compile(r'[<>:"|?*\\\0-\x1f]|(?:^|/)(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)')
_MOST_BYTES = 200


def slug(text: str) -> str:
    """Marks count as letters, since many scripts write their vowels with them."""
    kept = (char if category(char)[0] in "LMN" or char == "_" else " " for char in normalize("NFC", text).lower())
    return "-".join("".join(kept).split())


def is_portable(folder: Collection, name: str) -> bool:
    """Whether every system takes it for a topic's name. Where letter case does not count, `memory.md` is the index."""
    return not _UNPORTABLE.search(name) and f"{name}.md".lower() != (folder.host.index or "").lower()


def topic_path(folder: Collection, beside: Path, name: str) -> Path:
    """The file for a name that the user gave. One with spaces or punctuation is a title, and its slug is used."""
    stem = (name[:-3] if has_md_suffix(name) else name).strip()
    if stem.startswith(("/", "~", "\\")) or re.match(r"[A-Za-z]:[/\\]", stem) or ".." in re.split(r"[/\\]", stem):
        raise RecallError(f"The name `{clipped(name, 60)}` leaves the folder {folder.root}.")
    if find_secrets(name):
        raise RecallError("That name seems to hold a secret.")
    *above, last = stem.split("/")
    relative = "/".join([*above, last if re.fullmatch(r"[\w.-]*", last) else slug(last)])
    path = joined(folder.root if above else beside, f"{relative}.md")
    part = folder.location.part_of(path)
    is_sound = is_unicode(relative) and len(path.name.encode()) <= _MOST_BYTES and is_portable(folder, relative)
    if not (is_sound and slug(last) and part and (part.role is Role.TOPIC or ".recall" in beside.parts)):
        raise RecallError(f"`{clipped(name, 60)}` cannot be the name of a topic of {folder.host.label}.")
    return path


def plan_rename(folder: Collection, path: Path, name: str) -> Plan:
    file = readable(folder, path)
    to = topic_path(folder, file.folder, name).with_suffix(path.suffix if file.is_archived_topic else ".md")
    return plan_renames(folder, {file: to})


def plan_renames(folder: Collection, moves: Mapping[MemoryFile, Path]) -> Plan:
    """Moves topics' files, and sets their `name` and the links to them to match."""
    draft, wiki_names = TopicDraft(folder), {}
    for file, to in moves.items():
        other, is_renamed = folder.names.wiki_target(to.stem), to.stem != file.path.stem or to == file.path
        if is_renamed and other and other != file.path and to.stem in folder.files.get(other, file).header.names:
            raise RecallError(f"The name {to.stem} is taken: it is the `name` of {folder.name(other)}.")
        if str(to) != str(file.path):  # On Windows, paths that differ only in letter case are equal.
            draft.rename(file, to)
        field = file.header.field("name") if folder.host.header and is_renamed else None
        if field and field.text != to.stem:
            value = " " * (field.start == field.end) + as_value(to.stem)
            draft.edit(file, file.offsets.edit(field.start, field.end, value))
        wiki_names[file.path] = wiki_name(folder, to, file.path)
    relink(draft, wiki_names)
    return draft.plan()
