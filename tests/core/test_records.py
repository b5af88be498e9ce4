import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_ls.core.files.records import Record, RecordChange, patched, read_records
from recall_ls.core.text import exact_json
from recall_ls.core.text.dates import read_date
from tests.support.files import A

NOW = datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=12,
)


@given(values)
def test_writing_agrees_with_the_standard_library(value):
    loaded, _ = exact_json.loads(json.dumps(value))
    assert exact_json.dumps(loaded) == json.dumps(value, indent=2, sort_keys=True, ensure_ascii=False) + "\n"


@given(values, values, st.sampled_from([None, 0, 4, "\t"]))
def test_rewriting_gives_the_new_value_in_any_layout(old, new, indent):
    text = json.dumps({"z": old, "a": old}, indent=indent)
    value = exact_json.loads(json.dumps({"z": new, "m": old}))[0]
    assert exact_json.loads(exact_json.rewritten(text, value)) == (value, None)
    assert exact_json.rewritten(exact_json.dumps(exact_json.loads(text)[0]), value) == exact_json.dumps(value)


@pytest.mark.parametrize("layout", [{}, {"indent": 4}, {"indent": "\t"}, {"separators": (",", ":")}])
def test_rewriting_keeps_another_programs_order_layout_and_escapes(layout):
    old = {"z": {"tier": "é", "pinned": False}, "gone": {"a": 1}, "a": {"n": 1.5}}
    new = {"z": {"tier": "é", "pinned": True, "muted": True}, "a": {"n": 1.5}, "b": {"kept": ["x", "y"]}}
    before, after = (json.dumps(value, **layout).replace("\n", "\r\n") for value in (old, new))
    assert exact_json.rewritten(before, exact_json.loads(after)[0]) == after


@pytest.mark.parametrize("spelled", ["1.10", "1e999", "-0", "0.1234567890123456789012", "9" * 5000, '"\\ud83d"'])
def test_values_that_python_would_change_are_kept(spelled):
    assert exact_json.dumps(exact_json.loads(spelled)[0]) == f"{spelled}\n"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{\n"a": 1\n"b": 2}', 2, "not valid JSON"),
        ('{\r"a": \r}', 2, "not valid JSON"),
        ("[]", 0, "must hold an object"),
        ('{"a": {"b": 1},\n "c": {"b": 1,\n "\\u0062": 2}}', 2, 'repeats the key "b"'),
        ('{"a": "NaN",\n"b": NaN}', 1, "NaN is no number"),
        ('{"a":\n' + "[" * 32 + "]" * 32 + "}", 1, "32 levels"),
        ("[" * 200_000, 0, "32 levels"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unusable_metadata_gives_the_place(text, line, cause):
    finding = read_records(text).problem
    assert finding.span.line == line
    assert cause in finding.message


@pytest.mark.parametrize("text", ["", " \n", '{\t"a":' + "[" * 31 + "]" * 31 + "}", '{"version": 1}'])
def test_usable_metadata(text):
    assert read_records(text).problem is None


@pytest.mark.parametrize("key", [A, f"^{A}", A[2:], f"^{A[2:]}", f"tr-{A[2:]}", A.upper()])
def test_a_drifted_key_is_that_ids_record_and_stays_as_it_is(key):
    records = read_records(json.dumps({key: {"pinned": True, "mine": "x"}}))
    assert records.get(A).pinned
    assert patched(records, [RecordChange(A, "working")], NOW) == records.data
    changed = patched(records, [RecordChange(A, "working", {"pinned": False})], NOW)
    assert changed == {key: {"pinned": False, "mine": "x"}}


def test_a_new_record():
    stamp = "2026-03-01T09:30:00Z"
    assert patched(read_records(""), [RecordChange(A, "register")], NOW) == {
        A: {
            "created_at": stamp,
            "last_reviewed_at": stamp,
            "pinned": False,
            "snoozed_until": None,
            "status": "active",
            "tier": "register",
        }
    }


def test_drifted_fields():
    raw = {"Pinned": "true", "STATUS": "Superseded", "tier": "memory/registers/a.md", "last_reviewed_at": "01/02/2026"}
    expected = Record(None, None, None, True, "superseded", "memory/registers/a.md", ("last_reviewed_at",))
    assert read_records(json.dumps({A: raw})).get(A) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-01",
        "2026-03-01T00:00:00z",
        "2026-03-01T02:00:00.000+02:00",
        "2026-03-01 00:00 UTC",
        "2026/3/1",
        "2026年3月1日",
        "1 March 2026",
        "Mar 1, 2026",
        "1772323200",
        "1772323200000",
    ],
)
def test_date_spellings(text):
    assert read_date(text) == datetime(2026, 3, 1, tzinfo=UTC)


@pytest.mark.parametrize("text", ["03/01/2026", "yesterday", "2026-13-01", "0000-00-00"])
def test_dates_that_are_not_guessed(text):
    assert read_date(text) is None
