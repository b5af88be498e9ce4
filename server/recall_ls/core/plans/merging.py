"""Merges topics into one. Each becomes a section of it, with all that its header and its index line said."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.markdown.blocks import LineKind, closing_line
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.header.trigger_writing import is_all_read
from recall_ls.core.markdown.header.triggers import written_triggers
from recall_ls.core.markdown.headings import (
    anchor_key,
    anchors,
    headings,
    unlinked,
)
from recall_ls.core.markdown.passages import ITEM_MARK
from recall_ls.core.markdown.references import kept_apart
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.extracts import outline_of
from recall_ls.core.memory.index import index_line
from recall_ls.core.memory.listings import Listing, listings, target_in
from recall_ls.core.operations import Plan, rewriting
from recall_ls.core.plans.merged_text import LEAD_IN, as_section
from recall_ls.core.plans.naming import slug
from recall_ls.core.plans.relinking import carried, redirected, rename_mentions
from recall_ls.core.plans.topic_draft import TopicDraft
from recall_ls.core.plans.topics import readable
from recall_ls.core.plans.triggers import plan_triggers
from recall_ls.core.plans.withholding import require_live, require_masked, require_same_status
from recall_ls.core.text.edits import apply_edits, remove_lines
from recall_ls.core.text.lines import line_end_of, normalized, split_lines

_TITLE = re.compile(r"\s[\"'(]")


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
    text, rest = merge.with_sections(kept := merge.kept_text()), draft.plan()
    for file in files:
        require_masked(folder, file, text[len(kept) :])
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
            raise RecallError(
                f"{file.path}:{file.conflicts[0].first + 1} is in a merge conflict. Resolve the conflict first."
            )
        if folder.record_of(file).muted and not folder.record_of(target).muted:
            refusal = (
                f"{folder.name(file.path)} is muted, and its text would be added to conversations as part of {name}. "
                "Run "
            )
            ways = Remedy("unmute", (file.path,)), " or ", Remedy("mute", (target.path,))
            raise RecallError(Advice(refusal, *ways, " first."))


def _lines_of(folder: Collection, file: MemoryFile) -> list[Listing]:
    """A note or a sentence that cites a topic stays in the index, and its link follows."""
    index, found = folder.index, []
    for one in listings(folder).get(file.path, ()):
        assert index
        outline, links = outline_of(index), [link for link in folder.links(index) if link.span.line == one.line]
        if one.text and any(outline.kinds[row] in (LineKind.FENCE, LineKind.COMMENT) for row in outline.item(one.line)):
            continue  # Without its item, such a block could take in the lines below.
        if (one.text or one.cut) and not one.is_note:
            found.append(one)
        elif not one.text and len(links) == 1 and not links[0].columns[0]:  # A list without bullets.
            found.append(Listing(one.line, outline.lines[one.line], remove_lines(index.text, one.line, one.line)))
    return found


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
        self._sections = {file.path: as_section(folder, file) for file in files}
        self._anchors: dict[Path, dict[str, str]] = {}
        """For each topic that goes, what its headings will be called. The empty key is for its section."""
        # A run that was cut short has added the sections, and their headings must not count twice.
        said = normalized(target.text)
        own = min((said.split(f"\n{one.heading}\n\n{LEAD_IN}")[0] for one in self._sections.values()), key=len)
        above = list(headings(parse(own)).values())
        for file in files:
            added = list(headings(parse("\n\n".join(self._sections[file.path]))).values())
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

    def _carried(self, origin: Path, text: str) -> str:
        return carried(self._folder, origin, text, self._target.path, self._lead_within)

    def kept_text(self) -> str:
        """What the topic that stays had, with its links mended and all the triggers."""
        folder, target = self._folder, self._target
        target = target.with_text(apply_edits(target.text, redirected(folder, target, target.path, self._lead_within)))
        own, *others = (written_triggers(file.text, file.header) for file in (target, *self._files))
        if not (any(others) and folder.host.header):
            return target.text
        # A later `!` would take away from the paths of another topic.
        lists = sorted([own, *others], key=lambda some: not any(one.text.startswith("!") for one in some))
        united, is_read = (
            {target.path: [one for some in lists for one in some]},
            is_all_read(target.text, target.header),
        )
        plan = plan_triggers(folder.revised([target], folder.duplicates), united, adding=not is_read)
        return next((change.texts[1] or "" for change in plan.changes), target.text)

    def with_sections(self, text: str) -> str:
        line_end = line_end_of(text)
        for file in self._files:
            heading, facts, body = self._sections[file.path]
            top = self._carried(file.path, f"{heading}\n\n{facts}")
            body = kept_apart(self._carried(file.path, body), text, slug(file.path.stem) or "merged")
            if top in (said := normalized(text)) and body in said.partition(top)[2]:
                continue
            cues = (self._carried(self.index, cue) for cue in self._cues(file, f"{top} {body}"))
            section = "\n\n".join(filter(None, [top, *cues, body]))
            closer = closing_line(replace(self._target, content=Content(text), memo={}).body)
            text += line_end * (bool(text) and not text.endswith(("\n", "\r"))) + (closer and closer + line_end)
            text += line_end * bool(text and split_lines(text)[-2].strip()) + line_end.join([*split_lines(section), ""])
        return text

    def _cues(self, file: MemoryFile, said: str) -> Iterator[str]:
        """Its lines in the index, unless the section has the same phrases. Its own link is only a label there."""
        folder, known = self._folder, _phrase(f"{file.path.stem} {said}")
        for line in filter(None, [*(one.text or one.cut for one in _lines_of(folder, file)), folder.kept_line(file)]):
            line = line[mark.end() :] if (mark := ITEM_MARK.match(line)) else line
            index, pieces = MemoryFile(self.index, Tier.TOPIC, Role.INDEX, Content(line)), [line]
            for link in (
                one for one in index.links if not one.span.line and target_in(folder, index, one) == file.path
            ):
                start, end = link.columns
                if not _TITLE.search(line, link.span.end, end):
                    pieces = [line[:start], unlinked(line[start:end]), line[end:]]
            if not all(_phrase(piece) in known for piece in pieces):
                yield f"In the index: {''.join(pieces)}"


def _phrase(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])
