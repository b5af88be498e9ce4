import codecs
import json
import os
import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_ls.app.commands import init_ids, migrate
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.app.write.preview import page
from recall_ls.core.errors import RecallError
from recall_ls.core.plans.tagging import id_source
from tests.support.files import (
    CONFIG,
    ID,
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
from tests.support.markdown import documents
from tests.support.stores import codes, snapshot, tag

PEOPLE = "memory/registers/people.md"
ENCODINGS = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]


@settings(max_examples=max(200, settings.default.max_examples))
@given(text=documents(), encoding=st.sampled_from(ENCODINGS), every_bullet=st.booleans())
def test_tagging_changes_no_byte_but_the_ids_and_a_second_run_nothing(root, text, encoding, every_bullet):
    bom, codec = encoding
    shutil.rmtree(root / "memory", ignore_errors=True)
    write(root, {WORKING: bom + text.encode(codec)})
    untagged = [line for _, line, code in codes(root) if code == "untagged-entry"]
    tag(root, every_bullet=every_bullet)

    after = tree(root)
    new_ids = [id_ for id_ in records(root) if id_ not in text]
    stripped = after[WORKING]
    for id_ in new_ids:
        assert re.search(rf" \^{id_}(?:[\r\n]|\Z)", after[WORKING][len(bom) :].decode(codec))
        stripped = stripped.replace(f" ^{id_}".encode(codec), b"", 1)
    assert stripped == bom + text.encode(codec)
    assert every_bullet or len(new_ids) == len(untagged)
    assert tag(root, every_bullet=every_bullet) is None
    assert tree(root) == after


def test_a_new_id_differs_from_all_that_are_taken(root):
    write(
        root, {WORKING: f"# Title ^{A}\n<!-- ^tr-{B[2:]} -->\n", "memory/daily/a.md": C, METADATA: f'{{"{D[2:]}": 1}}'}
    )
    offered = iter([A[2:], B[2:], C[2:], D[2:], "4" * 10, "4" * 10, "5" * 10])
    new_id = id_source(snapshot(root), lambda _: next(offered))
    assert [new_id(), new_id()] == ["tr4444444444", "tr5555555555"]


def test_records_are_added_and_none_is_changed(root):
    existing = {f"^{A}": {"pinned": True, "tier": "memory/x.md", "mine": ["é"]}, "orphan": {"a": None}}
    write(
        root, {PEOPLE: f"- a ^{A}\n- b ^{B}\n", METADATA: codecs.BOM_UTF8 + json.dumps(existing, indent="\t").encode()}
    )
    tag(root)
    after = records(root)
    assert read(root, METADATA) == "\ufeff" + json.dumps(after, indent="\t")
    assert after.pop(B)["tier"] == "register"
    assert after == existing


def test_examples_come_from_as_many_files_as_possible(root):
    write(root, {WORKING: "- w\n" * 9} | {f"memory/registers/{name}.md": "- r\n" * 9 for name in "abc"})
    change = init_ids.plan(Request(Workspace(), root)).preview().change
    names = re.findall(r"^  (\S+):$", page(change.preview().paragraphs), re.MULTILINE)
    assert names == [WORKING, WORKING, "registers/a.md", "registers/b.md", "registers/c.md"]
    change.make()
    assert set(ID.findall(page(change.preview().paragraphs))) < records(root).keys()


def test_what_happened_after_the_preview_is_kept(root):
    write(root, {WORKING: "- a\n- b\n- c\n"})
    change = init_ids.plan(Request(Workspace(), root)).preview().change
    write(root, {WORKING: f"- new\n- c\n- b ^{B}\n- a\n  now wraps\n"})
    write_records(root, **{B: record(pinned=True)})
    change.make()
    assert ID.sub(" +", read(root, WORKING)) == "- new\n- c +\n- b +\n- a\n  now wraps\n"
    assert (len(records(root)), records(root)[B]["pinned"]) == (2, True)


@pytest.mark.parametrize("broken", [{METADATA: "{"}, {CONFIG: "exclude = ["}, {CONFIG: 'exlude = ["a.md"]'}])
def test_nothing_is_written_beside_a_broken_side_file(root, broken):
    write(root, {WORKING: "- a\n"})
    change = init_ids.plan(Request(Workspace(), root)).preview().change
    before = tree(write(root, broken))
    for attempt in lambda: change.make(), lambda: tag(root):
        with pytest.raises(RecallError, match=re.escape(str(root / next(iter(broken))))):
            attempt()
    assert tree(root) == before


def test_read_only_metadata_stops_the_text_too(root):
    write(root, {WORKING: "- a\n", METADATA: "{}"})
    (root / METADATA).chmod(0o444)
    with pytest.raises(RecallError, match=r"metadata\.json is read-only"):
        tag(root)
    assert read(root, WORKING) == "- a\n"


@pytest.mark.parametrize("obstacle", ["read-only", "hard links"])
def test_a_file_that_cannot_be_written_is_named_and_the_rest_go_on(root, obstacle):
    write(root, {WORKING: "- a\n", PEOPLE: "- b\n"})
    (root / WORKING).chmod(0o444) if obstacle == "read-only" else os.link(root / WORKING, root / "twin")
    report = tag(root)
    [failure] = report.failures
    assert WORKING in failure
    assert obstacle in failure
    assert read(root, WORKING) == "- a\n"
    assert list(records(root)) == ID.findall(read(root, PEOPLE)) != []


def test_a_link_out_of_the_store_is_named_and_survives(root, tmp_path):
    target = write(tmp_path.resolve(), {"dotfiles/notes.md": "- a\n"}) / "dotfiles/notes.md"
    target.chmod(0o640)
    (root / WORKING).symlink_to(target)
    change = init_ids.plan(Request(Workspace(), root)).preview().change
    assert f"{WORKING} is {target}" in page(change.preview().paragraphs)
    change.make()
    assert (root / WORKING).is_symlink()
    assert (ID.sub(" +", target.read_text()), target.stat().st_mode & 0o777) == ("- a +\n", 0o640)


def test_a_preview_masks_secrets(root):
    write(root, {WORKING: "- db is postgres://app:hunter2@db/shop\n"})
    assert "hunter2" not in page(init_ids.plan(Request(Workspace(), root)).preview().paragraphs)


def test_migration_respells_ids_references_and_keys_and_nothing_else(root):
    drifted, upper = f"tr-{A[2:]}", "TR00000000FF"
    untouched = f"- react ^18.2\n- block ^note-1\n- `^{drifted}`\n```\n- code ^{drifted}\n```\n- short ^tr-0a1b\n"
    text = "# Title ^{1}\r\n- one ^{0} \r\n- two ^{2}\r\n- **superseded_by**: ^{0}\r\n" + untouched
    write(root, {WORKING: text.format(drifted, upper, B)})
    kept = record(pinned=True, mine="x")
    write_records(root, B, **{f"^{drifted}": kept, "tr-9999999999": kept})
    before = records(root)
    migrate.plan(Request(Workspace(), root)).make()
    assert read(root, WORKING) == text.format(A, "tr00000000ff", B)
    assert records(root) == {A: kept, B: before[B], "tr-9999999999": kept}
    assert migrate.plan(Request(Workspace(), root)).idle


@pytest.mark.parametrize(
    ("other", "keys"), [(f"- b ^{A}\n", []), (f"- b ^{A.upper()}\n", []), ("", [A, f"tr-{A[2:]}"])]
)
def test_migration_leaves_alone_what_would_clash(root, other, keys):
    write(root, {WORKING: f"- a ^tr-{A[2:]}\n{other}"})
    write_records(root, *keys)
    change = migrate.plan(Request(Workspace(), root))
    assert change.idle
    assert change.skipped[0].startswith(f"{WORKING}:1: ")
