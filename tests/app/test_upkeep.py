import codecs
import re
from datetime import UTC, datetime, timedelta

import pytest

from recall_ls.app.commands.maintain import review
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.errors import RecallError
from recall_ls.core.plans.actions import Action, Decision
from tests.support.files import (
    ARCHIVE,
    CONFIG,
    INBOX,
    METADATA,
    WORKING,
    A,
    B,
    C,
    D,
    read,
    record,
    records,
    tree,
    write,
    write_records,
)
from tests.support.stores import act, codes, decide
from tests.support.systems import native

PEOPLE = "memory/registers/people.md"


def days_from_now(stamp):
    return round((datetime.fromisoformat(stamp) - datetime.now(UTC)) / timedelta(days=1))


def proposed(root):
    return [(one["id"], one["reason"]) for one in review(Request(Workspace(), root)).to_json()["candidates"]]


@pytest.mark.parametrize(
    ("action", "changed"),
    [
        ("keep", {}),
        ("pin", {"pinned": True}),
        ("unpin", {"pinned": False}),
        ("supersede", {"status": "superseded"}),
        ("demote", {"tier": "register"}),
        ("archive", {"tier": "archive", "status": "archived"}),
    ],
)
def test_each_action_sets_its_fields_and_the_review_date(root, action, changed):
    before = record(days_ago=50, pinned=action == "unpin", mine={"deep": [1]})
    write(root, {WORKING: f"- a ^{A}\n- b ^{B}\n"})
    write_records(root, **{A: before})
    act(root, action, f"^{A}", B)
    after = records(root)
    assert days_from_now(after[A]["last_reviewed_at"]) == 0
    assert after[A] == before | changed | {"last_reviewed_at": after[A]["last_reviewed_at"]}
    assert after[B].items() >= changed.items()


def test_snooze(root):
    write(root, {WORKING: f"- a ^{A}\n- b ^{B}\n"})
    act(root, "snooze", A)
    act(root, "snooze", B, days=7)
    assert [days_from_now(one["snoozed_until"]) for one in records(root).values()] == [30, 7]


def test_a_move_takes_all_the_lines_and_their_records(root):
    entry = f"- a  \n  wraps ^{A}\n\n  - child\n- **due**: May ^{B}\n"
    write(root, {WORKING: f"# Work\n{entry}- stays ^{C}"})
    act(root, "demote", A)
    assert (read(root, WORKING), read(root, INBOX)) == (f"# Work\n- stays ^{C}", f"# Inbox\n\n{entry}")
    assert {id_: one["tier"] for id_, one in records(root).items()} == {A: "register", B: "register"}
    act(root, "archive", C, A)
    assert (read(root, WORKING), read(root, INBOX)) == ("# Work\n", "# Inbox\n\n")
    assert read(root, ARCHIVE) == f"# Archive\n\n- stays ^{C}\n{entry}"


def test_a_move_takes_on_the_destinations_encoding_and_line_ends(root):
    def saved(text):
        return codecs.BOM_UTF16_BE + text.encode("utf-16-be")

    write(root, {WORKING: codecs.BOM_UTF8 + f"- é\n  😀 ^{A}\n".encode(), ARCHIVE: saved("# Old\r\n- last")})
    act(root, "archive", A)
    assert tree(root)[ARCHIVE] == saved(f"# Old\r\n- last\r\n- é\r\n  😀 ^{A}\r\n")
    assert tree(root)[WORKING] == codecs.BOM_UTF8


def test_an_entry_that_looks_like_an_attribute_stays_an_entry(root):
    write(root, {WORKING: f"- **status**: green ^{A}\n", ARCHIVE: "- last\n"})
    act(root, "archive", A)
    assert read(root, ARCHIVE) == f"- last\n\n# Archive\n\n- **status**: green ^{A}\n"


def test_an_excluded_destination_is_extended_and_not_replaced(root):
    write(root, {WORKING: f"- a ^{A}\n", ARCHIVE: "- last\n", CONFIG: 'exclude = ["archive/"]'})
    act(root, "archive", A)
    assert read(root, ARCHIVE) == f"- last\n- a ^{A}\n"


def test_the_inbox_as_source_and_destination_in_one_call(root):
    write(root, {WORKING: f"- a ^{A}\n", INBOX: f"- b ^{B}"})
    decide(Workspace(), root, [Decision(A, Action.DEMOTE), Decision(B, Action.ARCHIVE)])
    assert [read(root, name) for name in (WORKING, INBOX, ARCHIVE)] == ["", f"- a ^{A}\n", f"# Archive\n\n- b ^{B}\n"]


def test_a_demoted_entry_stays_superseded_without_its_heading(root):
    write(root, {WORKING: f"# Old [superseded]\n- a ^{A}\n"})
    act(root, "demote", A)
    assert records(root)[A]["status"] == "superseded"


@pytest.mark.parametrize(
    ("action", "id_", "files", "reason"),
    [
        ("pin", D, {}, "No entry"),
        ("pin", "nonsense", {}, "No entry"),
        ("pin", f"tr-{B[2:]}", {PEOPLE: f"- b ^tr-{B[2:]}\n"}, "recall migrate"),
        ("pin", B, {PEOPLE: f"- b ^{B}\n- c ^{B}\n"}, "duplicate ID, at registers/people.md:1 and"),
        ("archive", B, {PEOPLE: f"- b ^{B}\n", ARCHIVE: f"- other text ^{B}\n"}, "duplicate ID"),
        ("pin", B, {PEOPLE: f"# Title ^{B}\n"}, "heading"),
        ("pin", B, {PEOPLE: f"- b ^{B}\n", METADATA: f'{{"{B}": "pinned"}}'}, "not an object"),
        ("archive", C, {PEOPLE: f"- b ^{B}\n- **due**: May ^{C}\n"}, f"part of the entry {B}"),
        ("demote", B, {PEOPLE: f"- b ^{B}\n"}, "not in working memory"),
        ("archive", B, {"memory/archive/old.md": f"- b ^{B}\n"}, "in the archive already"),
        ("archive", A, {ARCHIVE: "```\nopen\n"}, "fence, comment or merge conflict"),
        ("archive", A, {ARCHIVE: b"caf\xe9"}, "not valid UTF-8"),
        ("archive", A, {"memory/archive": "a file"}, "not a folder"),
        ("archive", A, {METADATA: "{"}, "not valid JSON"),
        ("archive", B, {PEOPLE: f"- b ^{B}\n---\nc: d\n---\n"}, "would change how"),
        ("archive", B, {PEOPLE: f"A paragraph\n- b ^{B}\n---\n"}, "would change how"),
        ("supersede", B, {ARCHIVE: f"- b ^{B}\n"}, "in the archive"),
    ],
)
def test_one_refusal_changes_nothing_for_any_id(root, action, id_, files, reason):
    before = tree(write(root, {WORKING: f"- a ^{A}\n"} | files))
    with pytest.raises(RecallError, match=reason):
        act(root, action, A, id_)
    assert tree(root) == before


@pytest.mark.parametrize("name", [WORKING, ARCHIVE, METADATA])
def test_a_move_with_any_read_only_file_changes_nothing(root, name):
    before = tree(write(root, {WORKING: f"- a ^{A}\n", ARCHIVE: "", METADATA: ""}))
    (root / name).chmod(0o444)
    with pytest.raises(RecallError, match=re.escape(f"{native(name)} is read-only")):
        act(root, "archive", A)
    assert tree(root) == before


def test_pressure_goes_by_words_and_age_until_the_rest_fit(root):
    e = "tr4444444444"
    sizes = {A: 40, B: 40, C: 20, D: 12, e: 5}
    write(root, {WORKING: "".join(f"- {f'{id_}x ' * n}^{id_}\n" for id_, n in sizes.items()), CONFIG: "budget = 100"})
    states = {A: record(pinned=True), B: record(snoozed_until="2999-01-01"), C: record(), D: record(days_ago=100)}
    write_records(root, **states)
    assert review(Request(Workspace(), root)).to_json()["working_words"] == 117
    assert proposed(root) == [(e, "pressure"), (D, "pressure")]


def test_superseded_and_stale_candidates(root):
    ids = [f"tr{n:010}" for n in range(8)]
    texts = [f"- entry {n} ^{id_}\n" for n, id_ in enumerate(ids)]
    write(root, {WORKING: texts[0], PEOPLE: "".join(texts[1:6]) + f"# Old ^{A}\n{texts[6]}", ARCHIVE: texts[7]})
    states = [
        record(99),
        record(29),
        record(31, snoozed_until="2001-01-01"),
        record(99, snoozed_until="2999-01-01"),
        record(99, pinned=True),
        record(99, status="superseded"),
        record(),
        record(99, status="superseded"),
    ]
    write_records(root, **dict(zip(ids, states, strict=True)), **{A: record(status="superseded")})
    assert proposed(root) == [(ids[5], "superseded"), (ids[6], "superseded"), (ids[2], "stale")]
    assert codes(root) == [(PEOPLE, 2, "stale-entry")]


@pytest.mark.parametrize(("text", "mend"), [("- a\n", "recall init-ids"), (f"- a ^{A}\n- b ^{A}\n", "recall check")])
def test_review_stops_with_the_command_that_mends(root, text, mend):
    write(root, {WORKING: text})
    with pytest.raises(RecallError, match=mend):
        proposed(root)


def test_entries_that_bulk_tagging_skips_do_not_stop_review(root):
    write(root, {WORKING: "- a ^18.2\n- b\n  wraps\n"})
    assert proposed(root) == []


def test_a_demoted_entry_does_not_land_under_a_superseded_heading(root):
    write(root, {WORKING: f"- a ^{A}\n", INBOX: f"## Old [superseded]\n- b ^{B}\n"})
    act(root, "demote", A)
    assert read(root, INBOX) == f"## Old [superseded]\n- b ^{B}\n\n# Inbox\n\n- a ^{A}\n"
    assert proposed(root) == [(B, "superseded")]


def test_a_destination_that_is_another_name_for_a_file_of_the_store_is_named(root):
    write(root, {WORKING: f"- a ^{A}\n", PEOPLE: ""})
    (root / INBOX).symlink_to("people.md")
    with pytest.raises(RecallError, match=r"_inbox.md is another name for .*people.md"):
        act(root, "demote", A)
