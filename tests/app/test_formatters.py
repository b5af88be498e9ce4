"""A store means the same after a formatter has been over it."""

import mdformat
import pytest

from recall_ls.core.markdown.document import parse
from tests.faults.jobs import run
from tests.support.files import ARCHIVE, METADATA, WORKING, A, B, C, read, record, records, write, write_records
from tests.support.stores import act, codes, tag

STORE = f"""# Notes

- **claim**: The budget is 4k ^{A}
- **confidence**: high
- **superseded_by**: ^{B}

- **claim**: The budget is 5k ^{B}
- **last_verified**: 2026-03-01
- *Added: 2026-02-05*
- [None captured yet]
- [superseded] We ship on Fridays ^{C}
"""


def meaning(text):
    entries = [placed.node for placed in parse(text).entries()]
    return [(one.id, one.state, one.superseded, one.untagged_attributes, one.malformed) for one in entries]


@pytest.mark.parametrize("options", [{}, {"wrap": "no"}, {"wrap": 24}, {"end_of_line": "crlf"}])
def test_mdformat_leaves_the_same_entries(options):
    formatted = mdformat.text(STORE, options=options)
    assert "high\n\n" in formatted.replace("\r", "")
    assert meaning(formatted) == meaning(STORE)
    assert [(id_, superseded) for id_, _, superseded, _, _ in meaning(STORE)] == [(A, True), (B, False), (C, True)]


def test_tagged_entries_stay_entries_when_a_formatter_gives_them_stars():
    formatted = mdformat.text(STORE.replace("\n\n", "\n\n* Another list\n", 1))
    assert "* **claim**" in formatted
    assert meaning(formatted)[1:] == meaning(STORE)


def test_escaped_brackets_are_brackets():
    assert meaning(STORE.replace("[", "\\[").replace("]", "\\]")) == meaning(STORE)


def test_blank_lines_change_neither_an_entrys_text_nor_its_state():
    tight, loose = (next(parse(f"- a\n{gap}- **status**: open\n").entries()).node for gap in ("", "\n\n"))
    assert (loose.text, loose.state) == (tight.text, "untagged")


def test_an_id_on_a_separated_attribute_keeps_its_record_and_moves_with_its_claim(root):
    claim = f"- **claim**: 4k ^{A}\n\n- **superseded_by**: ^{C} ^{B}\n"
    write(root, {WORKING: f"{claim}\n- 5k ^{C}\n"})
    write_records(root, A, C, **{B: record(pinned=True)})
    assert (codes(root), tag(root)) == ([], None)
    act(root, "archive", A)
    assert (read(root, ARCHIVE), read(root, WORKING)) == (f"# Archive\n\n{claim}", f"\n- 5k ^{C}\n")
    assert (records(root)[B]["pinned"], records(root)[B]["tier"]) == (True, "archive")


@pytest.mark.parametrize(
    "damaged",
    [
        " ^tr 0a1b2c3d4e",
        " ^ tr0a1b2c3d4e",
        " ^tr\xa00a1b2c3d4e",
        " ^tr0 a1b 2c3d4e",
        " \\^tr0a1b2c3d4e",
        "^tr0a1b2c3d4e",
    ],
)
def test_an_id_that_a_formatter_damaged_gets_no_second_one_and_is_mended(root, damaged):
    write(root, {WORKING: f"- 绿茶。{damaged}\n"})
    write_records(root, **{A: record(pinned=True)})
    assert (codes(root), tag(root)) == ([(WORKING, 1, "malformed-id")], None)
    assert run(root, "migrate --yes").exit_code == 0
    assert (read(root, WORKING), codes(root), list(records(root))) == (f"- 绿茶。 ^{A}\n", [], [A])


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-16", "\r\n")])
def test_metadata_stays_as_it_was_saved(root, encoding, line_end):
    def saved(pinned):
        return f'{{\n  "{A}": {{\n    "pinned": {pinned}\n  }}\n}}\n'.replace("\n", line_end)

    write(root, {WORKING: f"- a ^{A}\n", METADATA: saved("false").encode(encoding)})
    act(root, "pin", A)
    data = (root / METADATA).read_bytes()
    lines = [line for line in data.decode(encoding).splitlines(keepends=True) if "last_reviewed_at" not in line]
    assert ("".join(lines), data[:3]) == (saved("true"), saved("true").encode(encoding)[:3])
