"""What must hold for any text that a reader is given, with samples and words to start from."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.files.records import RecordChange, patched, read_records
from recall_ls.core.hosts import total_recall
from recall_ls.core.hosts.host import Location
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.header.reading import read_header
from recall_ls.core.markdown.nodes import State
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import days_since_review
from recall_ls.core.plans.tagging import tag_entries
from recall_ls.core.rules.definition import Context
from recall_ls.core.rules.registry import check_file
from recall_ls.core.text import exact_json
from recall_ls.core.text.lines import split_lines

ID, NEW_ID = "tr0a1b2c3d4e", "trfeedfacade"
NOW = datetime(2026, 3, 1, tzinfo=UTC)
_SPACES = ("\n", "\r\n", "\r", "\t", "  ", "\xa0", "\x0c", "\x1c", "\x85", "\u2028", "\ufeff", "é", "😀")


class Target(NamedTuple):
    check: Callable[[str], None]
    seeds: tuple[str, ...]
    words: tuple[str, ...]


def check_entries(text: str) -> None:
    file = MemoryFile(Path("fuzz.md"), Tier.WORKING, Role.ENTRIES, Content(text))
    store = Collection(Location(Path(), total_recall.HOST), {file.path: file})
    document, lines = file.document, split_lines(text)
    for line, node, _ in document.nodes():
        assert tuple(lines[line : line + len(node.lines)]) == node.lines, "a node is not its lines"
    for finding in check_file(file, Context(store, NOW, str)):
        assert 0 <= finding.span.start <= finding.span.end <= len(lines[finding.span.line]), "a finding is off its line"

    entries = list(document.entries())
    chosen = [(line, entry, NEW_ID) for line, entry, _ in entries if entry.state is State.UNTAGGED]
    tagged = (tag_entries(store, {file: chosen}).changes[0].texts[1] or "") if chosen else text
    after = parse(tagged)
    expected = [(line, NEW_ID if entry.state is State.UNTAGGED else entry.id) for line, entry, _ in entries]
    assert [(line, entry.id) for line, entry, _ in after.entries()] == expected, "tagging changes what is an entry"
    assert list(parse(tagged, previous=document).nodes()) == list(after.nodes()), "a second parse differs"


def check_header(text: str) -> None:
    header = read_header(text)
    assert 0 <= header.body_start <= len(text), "the body is outside the text"
    for field in header.fields:
        assert 0 <= field.key_start <= field.start <= field.end <= header.body_start, "a field is outside the header"
    for fault in header.faults:
        assert 0 <= fault.offset <= len(text), "a fault is outside the text"
    for value in header.title, header.description:
        assert value is None or len(split_lines(value)) == 1, "a value is not one line"
        (value or "").encode()


def check_metadata(text: str) -> None:
    records = read_records(text)
    if records.problem:
        assert records.problem.span.line < len(split_lines(text)), "the finding is outside the text"
        return
    for id_ in records.keys:
        record = records.get(id_)
        assert record is not None, "a key has no record"
        record.is_snoozed(NOW)
        days_since_review(record, NOW)
    if NEW_ID not in records:
        written = exact_json.rewritten(text, patched(records, [RecordChange(NEW_ID, Tier.WORKING)], NOW)).encode()
        before, after = (json.loads(one, parse_float=str, parse_int=Decimal) for one in (text.strip() or "{}", written))
        assert after.pop(NEW_ID)["tier"] == Tier.WORKING
        assert after == before, "writing changes another record"


TARGETS = {
    "entries": Target(
        check_entries,
        (
            f"---\na: b\n---\n# Title ^{ID}\n\n- one\n- **due**: May ^{ID}\n- two\n  wraps\n* other\n- [none]\n",
            f"<!-- a\n- b\n-->\n- c `^x` <!-- d -->\n```\n- e\n```\n> - f\n\nTitle\n===\n- g ^{ID} h\n- i ^18.2",
        ),
        (*_SPACES, "\n- ", "```", "~~~", "<!--", "-->", "---", f" ^{ID}", "**superseded_by**:", "[superseded]", "1. "),
    ),
    "headers": Target(
        check_header,
        (
            "---\nname: Deploys\ndescription: Deploys: ask first #12\nmetadata:\n  type: user\n---\nWords.\n",
            "---\ntopic: 'a''b'\ndescription: >-\n  one\n  two\ntags: [a, {b: \"c\\u00e9\"}]\nday: 2026-03-01\n...",
        ),
        (*_SPACES, "---\n", "name: ", "description: ", "&a ", "*a", "!!str ", "? ", "|\n", "\\ud83d", "\\U", "%YAML "),
    ),
    "metadata": Target(
        check_metadata,
        (
            f'{{"{ID}": {{"last_reviewed_at": "2026-03-01T09:30:00+02:00", "pinned": true, "snoozed_until": null}}}}',
            f'{{"^{ID}": {{"created_at": "1 March 2026", "last_reviewed_at": 1772357400, "x": [1.50, {{}}]}}, "a": 1}}',
        ),
        (
            *_SPACES,
            "NaN",
            "\\ud83d",
            '\\"',
            "1e999",
            "[" * 16,
            "]" * 16,
            "0001-01-01T00:00",
            "9999-12-31T23:59",
            "-23:59",
        ),
    ),
}
