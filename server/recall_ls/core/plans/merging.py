"""Merges topics into one. Each becomes a section of it, with all that its header and its index line said."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.blocks import closing_line
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.header.trigger_writing import is_all_read
from recall_ls.core.markdown.header.triggers import trigger_fields, written_triggers
from recall_ls.core.markdown.headings import (
    anchor_key,
    anchors,
    at_level,
    headings,
    trimmed,
    unlinked,
    with_top_level,
)
from recall_ls.core.markdown.passages import ITEM_MARK
from recall_ls.core.markdown.references import kept_apart
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import index_line
from recall_ls.core.memory.listings import Listing, listings
from recall_ls.core.operations import Plan, rewriting
from recall_ls.core.plans.naming import slug
from recall_ls.core.plans.relinking import carried, redirected, rename_mentions
from recall_ls.core.plans.topic_draft import TopicDraft
from recall_ls.core.plans.topics import readable
from recall_ls.core.plans.triggers import plan_triggers
from recall_ls.core.plans.withholding import require_live, require_masked, require_same_status
from recall_ls.core.text.edits import apply_edits
from recall_ls.core.text.lines import line_end_of, normalized, split_lines

_LEVEL = 2
_OWN_LINK = re.compile(r"\[\[[^\[\]]*\]\]|\[(?:\\.|[^\[\]])*\]\([^()]*\)")


def plan_merge(folder: Collection, sources: Sequence[Path], into: Path) -> Plan:
    """The topic that stays is written first and the others go last, so a second run finishes one that was cut short."""
    target, files = readable(folder, into), [readable(folder, path) for path in dict.fromkeys(sources)]
    require_mergeable(folder, files, target)
    merge, draft = _Merge(folder, files, target), TopicDraft(folder)
    _unlist(draft, files, target)
    for file in files:
        draft.delete(file)
        if folder.record_of(file).pinned:
            draft.record(into, pinned=True)
    for file in (one for one in folder.files.values() if not (one.is_inert or one is target or one in files)):
        for edit in redirected(folder, file, file.path, merge.lead):
            draft.edit(file, edit)
    rename_mentions(draft, dict.fromkeys(sources, into))
    for key, line in draft.kept_lines().items():
        if (mended := carried(folder, merge.index, line, merge.index, merge.lead)) != line:
            draft.record(folder.root / key, index_line=mended)
    text, rest = merge.text(), draft.plan()
    for file in files:
        require_masked(folder, file, text[len(merge.kept) :])
    first = [replace(rewriting(into, target.text, text), on_disk=True)] if text != target.text else []
    plan = rest._replace(changes=(*first, *rest.changes))
    require_same_status(folder, plan)
    return plan


def require_mergeable(folder: Collection, files: Sequence[MemoryFile], target: MemoryFile) -> None:
    name = folder.name(target.path)
    if not files:
        raise RecallError(f"Name a topic to merge into {name}.")
    if target in files:
        raise RecallError(f"Cannot merge {name} into itself.")
    for file in target, *files:
        require_live(folder, file, "merge into" if file is target else "merge")
        if not file.is_topic:
            raise RecallError(f"{file.path} is not a topic.")
        if file.conflicts:
            raise RecallError(f"{file.path}:{file.conflicts[0].first + 1} is in a merge conflict. Settle that first.")
        if folder.record_of(file).muted and not folder.record_of(target).muted:
            refusal = f"{folder.name(file.path)} is muted, and its text would be given unasked as part of {name}. Run "
            ways = Remedy("unmute", (file.path,)), " or ", Remedy("mute", (target.path,))
            raise RecallError(Advice(refusal, *ways, " first."))


def _lines_of(folder: Collection, file: MemoryFile) -> list[Listing]:
    """A note or a sentence that cites a topic stays in the index, and its link follows."""
    return [one for one in listings(folder).get(file.path, ()) if (one.text or one.cut) and not one.is_note]


def _unlist(draft: TopicDraft, files: Sequence[MemoryFile], target: MemoryFile) -> None:
    """If the one that stays lacks a line by mistake, it gets the first of theirs."""
    folder, index = draft.folder, draft.folder.index
    needs_line = target.path not in listings(folder) and not folder.is_demoted(target)
    for listing in (listing for file in files for listing in _lines_of(folder, file)):
        assert index
        if not needs_line:
            draft.edit(index, listing.removal)
        elif listing.text:
            line = index_line(folder.root, target) + line_end_of(index.text) * (listing.removal.end_column == 0)
            draft.edit(index, listing.removal._replace(text=line))
        needs_line = False


class _Merge:
    def __init__(self, folder: Collection, files: Sequence[MemoryFile], target: MemoryFile) -> None:
        self._folder, self._files, self._target = folder, files, target
        self.index = folder.root / str(folder.host.index)
        self._parts = {file.path: _parts(folder, file) for file in files}
        self._anchors: dict[Path, dict[str, str]] = {}
        """For each topic that goes, what its headings will be called. The empty key is for its section."""
        self.kept = target.text
        # A run that was cut short has added the sections, and their headings must not count twice.
        said = normalized(target.text)
        own = min((said.split(f"\n{opening}\n\nMerged from ")[0] for opening, _, _ in self._parts.values()), key=len)
        above = list(headings(parse(own)).values())
        for file in files:
            opening, _, body = self._parts[file.path]
            added = list(headings(parse(f"{opening}\n\n{body}")).values())
            new, old = anchors([*above, *added])[len(above) :], anchors(headings(file.document).values())
            pairs = zip(reversed(old), reversed(new), strict=False)
            self._anchors[file.path] = {anchor_key(was): now for was, now in pairs} | {"": new[0]}
            above += added

    def lead(self, path: Path, fragment: str) -> tuple[Path, str]:
        if path not in self._anchors:
            return path, fragment
        return self._target.path, fragment and self._anchors[path].get(anchor_key(fragment), fragment)

    def _lead_within(self, path: Path, fragment: str) -> tuple[Path, str]:
        """A link between the merged topics leads to a section, and not just to the file that it is in."""
        is_whole = path in self._anchors and not fragment
        return (self._target.path, self._anchors[path][""]) if is_whole else self.lead(path, fragment)

    def text(self) -> str:
        folder, target, into = self._folder, self._target, self._target.path
        text = apply_edits(target.text, redirected(folder, target, into, self._lead_within))
        self.kept = text = self._with_triggers(target.with_text(text))
        line_end = line_end_of(text)
        for file in self._files:
            opening, facts, body = self._parts[file.path]
            top, body = (
                carried(folder, file.path, one, into, self._lead_within)
                for one in (f"{opening}\n\n{facts}", f"\n{body}")
            )
            body = kept_apart(body, text, slug(file.path.stem) or "merged")[1:]
            if top in (said := normalized(text)) and body in said.partition(top)[2]:
                continue
            cues = self._cues(file, f"{top} {body}")
            section = "\n\n".join(filter(None, [top, *cues, body]))
            closer = closing_line(text[target.with_text(text).header.body_start :])
            text += line_end * (bool(text) and not text.endswith(("\n", "\r"))) + (closer and closer + line_end)
            text += line_end * bool(text and split_lines(text)[-2].strip()) + line_end.join([*split_lines(section), ""])
        return text

    def _with_triggers(self, target: MemoryFile) -> str:
        folder = self._folder
        added = [one for file in self._files for one in written_triggers(file.text, file.header)]
        if not (added and folder.host.header):
            return target.text
        plan = plan_triggers(folder.revised([target], folder.duplicates), {target.path: added}, adding=True)
        return next((change.texts[1] or "" for change in plan.changes), target.text)

    def _cues(self, file: MemoryFile, said: str) -> Iterator[str]:
        """Its lines in the index, unless the section has the same phrases."""
        folder, known = self._folder, _phrase(f"{file.path.stem} {said}")
        for line in filter(None, [*(one.text or one.cut for one in _lines_of(folder, file)), folder.kept_line(file)]):
            line = line[mark.end() :] if (mark := ITEM_MARK.match(line)) else line
            pieces = [line]
            if own := _OWN_LINK.search(line):
                pieces = [line[: own.start()], unlinked(own[0]), line[own.end() :]]
            if not all(_phrase(piece) in known for piece in pieces):
                yield carried(
                    folder, self.index, f"In the index: {''.join(pieces)}", self._target.path, self._lead_within
                )


def _phrase(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def _parts(folder: Collection, file: MemoryFile) -> tuple[str, str, str]:
    """The heading of a topic's section, a paragraph for its header, and its body. A lone title becomes the heading."""
    header, has_header = file.header, len(file.body) < len(file.text)
    above = file.text[: header.frame.opening] if header.frame and has_header else ""
    lines = trimmed(above + file.body)
    found = headings(parse("\n".join(["", *lines])))
    title = found.get(1)
    if title and all(other.level > title.level for other in found.values() if other is not title):
        opening, lines = at_level(title, _LEVEL), trimmed("\n".join(lines[len(title.lines) :]))
    else:
        opening = f"{'#' * _LEVEL} {_inline(header.title or file.path.stem)}"
    body = "\n".join(with_top_level(lines, _LEVEL + 1))
    facts = _facts(folder, file) if has_header else f"Merged from {_inline(file.path.stem)}."
    return opening, facts, "\n".join(filter(None, [body, closing_line(body)]))


def _facts(folder: Collection, file: MemoryFile) -> str:
    """What is no value, such as a comment, is not sent to a model, and so becomes a comment."""
    header, text, frame = file.header, file.text, file.header.frame
    assert frame
    is_united = folder.host.header and is_all_read(text, header)
    united = list(trigger_fields(text, header)) if is_united else []
    description, values = header.field("description"), []
    for field in header.fields:
        is_said = (field is description and field.text) or (field.path == ("name",) and field.text == file.path.stem)
        if not (is_said or any(one.key_start <= field.key_start <= one.stop for one in united)):
            key = "" if field.path[-1] == "-" else f"{field.path[-1]}:"
            values.append(
                f"{key} {field.text}{';' * bool(field.text)}".strip()
                if field.path != ("metadata",) or field.text
                else ""
            )
    listed = " ".join(filter(None, values)).removesuffix(";")
    facts = f"Merged from {file.path.stem}{f' ({listed})' if listed else ''}"
    facts += f": {header.description}" if header.description else "."
    rest = list(text[: frame.end])
    for field in *header.fields, *united:
        rest[field.key_start : field.end] = " " * len(rest[field.key_start : field.end])
    left = (" ".join(line.split()) for line in split_lines("".join(rest[frame.start :])))
    comment = " ".join(line for line in left if any(map(str.isalnum, line)) and line not in facts)
    return _inline(facts) + (comment and f"\n<!-- {comment.replace('-->', '--&gt;')} -->")


def _inline(text: str) -> str:
    return " ".join(text.split()).replace("<!--", "&lt;!--")
