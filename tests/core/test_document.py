from collections import deque
from unittest.mock import patch

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from recall_ls.core.markdown import document as module
from recall_ls.core.markdown.document import parse
from recall_ls.core.memory.tags import IdCounter
from recall_ls.core.text.edits import Edit, apply_edits, insert
from recall_ls.core.text.lines import split_lines
from tests.support.markdown import documents

LONG = "".join(f"- entry {n} ^tr{n:010x}\n" for n in range(2000))


def chunks(document):
    return {section.chunk for section in document.sections}


@settings(max_examples=max(300, settings.default.max_examples))
@given(documents(40), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), documents(2)), max_size=4))
@example("- a ^tr0a1b2c3d4e\n<<<<<<< ours\n- a ^tr0a1b2c3d4e\n", [])
def test_parsing_after_edits_equals_parsing_afresh(text, edits):
    counter, document = IdCounter(), None
    for place, length, new in [(0, 0, ""), *edits]:
        start = int(place * len(text))
        text = text[:start] + new + text[start + length :]
        with patch.object(module, "CHUNK_LINES", 2):
            previous, document = document, parse(text, previous=document)
        counter.replace(previous, document)
        with patch.multiple(module, CHUNK_LINES=10**6, CHUNK_CHARACTERS=10**9):
            fresh = parse(text)

        assert list(document.nodes()) == list(fresh.nodes())
        assert "".join(section.chunk.text for section in document.sections) == text
        assert [document.line(n) for n in range(len(split_lines(text)))] == split_lines(text)
        ids = [id_ for chunk in chunks(fresh) for id_ in chunk.settled_ids]
        assert counter.duplicates == {id_ for id_ in ids if ids.count(id_) > 1}


@pytest.mark.parametrize("line", [0, 31, 32, 1000, 2000])
def test_an_edit_parses_only_the_chunks_near_it(line):
    before = parse(LONG)
    after = parse(apply_edits(LONG, [insert(line, 0, "- new\n")]), previous=before)
    assert 0 < sum(chunk.height for chunk in chunks(after) - chunks(before)) <= 100


def test_many_edits_leave_no_crumbs():
    document = parse(LONG)
    for _ in range(500):
        document = parse(apply_edits(document.text, [insert(1000, 0, "- new\n")]), previous=document)
    assert min(section.chunk.height for section in document.sections[1:]) >= 8


@pytest.mark.parametrize(
    "unit", ["- ", "`", "` ``", "<!--", "[", "[superseded", " ^", " ^tr0a1b2c3d4e", " ", "*", "> ", "-", "\t"]
)
def test_one_very_long_line_is_read_in_linear_time(unit):
    """At this length, anything quadratic would not finish."""
    line = unit * (600_000 // len(unit))
    for text in f"- a {line} b", f"{line}b", f"- a\n- **superseded_by**: {line}b", f"# {line}b", f"- a\n- {line}b":
        assert [line for _, node, _ in parse(text).nodes() for line in node.lines] == split_lines(text)


def test_overlapping_edits_are_a_fault():
    with pytest.raises(ValueError, match="overlap"):
        apply_edits("abc", [Edit(0, 0, 0, 2, ""), Edit(0, 1, 0, 3, "")])


def test_a_line_that_joins_the_chunk_above_it_is_read_with_that_chunk():
    before = parse(LONG)
    line = before.sections[5].line
    text = apply_edits(LONG, [insert(line, 0, "  ")])
    assert list(parse(text, previous=before).nodes()) == list(parse(text).nodes())


@settings(max_examples=max(300, settings.default.max_examples))
@given(documents(40))
@example("- fact\n- fact\n=======\n- fact\n")
@example("- a\n<<<<<<< x\n>>>>>>> y\n<<<<<<< x\n- **status**: open\n")
def test_a_chunk_that_has_let_go_of_its_nodes_reads_the_same_ones_again(text):
    expected = list(parse(text).nodes())
    with (
        patch.object(module, "CHUNK_LINES", 2),
        patch.multiple("recall_ls.core.markdown.chunks", DENSE_NODES=1, DENSE_WIDTH=1000, MOST_DENSE=1, _dense=deque()),
    ):
        document = parse(text)
        assert sum("memo" in vars(chunk) for chunk in chunks(document)) <= 3  # One, and two that may have no nodes.
        assert list(document.nodes()) == expected
