import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_ls.core.markdown.header.quoting import quoted
from recall_ls.core.text.edits import apply_edits
from tests.core.topics.folders import CLACKY, TOP, findings_in, fixed, folder_with, placed, topic

FITS = [("index-near-limit", 1)]


def on_index(text):
    return findings_in(folder_with({"MEMORY.md": text}), "MEMORY.md")


def lines(count, line="- a fact"):
    return "\n".join([line] * count)


@pytest.mark.parametrize("ending", ["", "\n", "\n\n\n"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_index_loads_200_lines(ending, line_end):
    assert placed(on_index((lines(200) + ending).replace("\n", line_end))) == FITS
    (finding,) = on_index((lines(201) + ending).replace("\n", line_end))
    assert placed([finding]) == [("index-overflow", 201)]
    assert "loses 1 line." in finding.message


@pytest.mark.parametrize(
    ("line", "first_lost"), [("x" * 400, 63), ("茶" * 400, 63), ("😀" * 200, 63), ("x" * 25_001, 1)]
)
def test_the_index_loads_25000_utf16_units(line, first_lost):
    (finding,) = on_index(lines(90, line))
    assert placed([finding]) == [("index-overflow", first_lost)]
    assert f"loses {91 - first_lost} lines" in finding.message


def test_exactly_25000_units_fit():
    assert placed(on_index("x" * 12_499 + "\n" + "x" * 12_500 + "\n")) == FITS


def test_frontmatter_and_comments_do_not_count():
    above = "---\na: b\n---\n\n<!--\n" + lines(300, "x" * 200) + "\n-->\n"
    assert placed(on_index(above + lines(100) + "\n<!-- note -->\n" + lines(100))) == FITS
    assert placed(on_index(above + lines(201))) == [("index-overflow", 507)]


@pytest.mark.parametrize("text", ["```\n<!--\n" + lines(200) + "\n-->\n```", "<!--\n" + lines(200)])
def test_a_comment_in_a_fence_or_without_an_end_counts(text):
    assert placed(on_index(text)) == [("index-overflow", 201)]


@pytest.mark.parametrize(
    "files",
    [
        {"MEMORY.md": "- [Tea](./tea.md#green)"},
        {"MEMORY.md": "- [[Tea]]"},
        {"MEMORY.md": "- [Tea][t]\n\n[t]: tea.md"},
        {"MEMORY.md": "- For drinks, read `tea.md`."},
        {"MEMORY.MD": "- [Tea](tea.md)"},
        {"MEMORY.md": "[More](sub/a.md)", "sub/a.md": topic("a", "[Back](../MEMORY.md) [Tea](../tea.md)")},
        {"MEMORY.md": "[More](sub/MEMORY.md)", "sub/MEMORY.md": "See ../tea.md"},
        {"MEMORY.md": "- Drinks: `tea`"},
    ],
)
def test_a_topic_that_an_index_reaches_is_clean(files):
    assert findings_in(folder_with({**files, "tea.md": topic()}), "tea.md") == []


@pytest.mark.parametrize(
    "files",
    [
        {"MEMORY.md": "- Likes tea, and has a green-tea.md"},
        {"MEMORY.md": "`[Tea](tea.md)` <!-- tea.md -->\n```\n[Tea](tea.md)\n```\n"},
        {"MEMORY.md": "", "a.md": topic("a", "[[tea]]")},
        {"MEMORY.md": "", "sub/MEMORY.md": "[Tea](../tea.md)"},
        {},
    ],
)
def test_a_topic_that_no_index_reaches_gets_its_line(files):
    files = {**files, "tea.md": topic("tea", "[[tea]]")}
    (finding,) = findings_in(folder_with(files), "tea.md")
    assert (finding.code, finding.fixes[0].path, finding.fixes[0].automatic) == (
        "not-in-index",
        TOP / "MEMORY.md",
        True,
    )
    index = fixed(files.get("MEMORY.md", ""), finding)
    assert "- [tea](tea.md) — About tea" in index.split("\n")
    assert findings_in(folder_with({**files, "MEMORY.md": index}), "tea.md") == []
    assert findings_in(folder_with(files, CLACKY), "tea.md") == []


def test_nothing_is_said_of_an_index_that_is_excluded():
    assert findings_in(folder_with({"tea.md": topic()}, excluded=["MEMORY.md"]), "tea.md") == []


def test_no_line_is_added_where_an_open_fence_would_hide_it():
    (finding,) = findings_in(folder_with({"MEMORY.md": "```\n", "tea.md": topic()}), "tea.md")
    assert (finding.code, finding.fixes) == ("not-in-index", ())


awkward = st.lists(st.sampled_from([*"a é茶()[]<>#%`'\"~$_:", "[[x]]", "[x](y.md)", "<!--", "%20"]), max_size=5).map(
    "".join
)


@given(st.sampled_from(["", "# Index", "- a\r\n", "- a\r\n- b", "- a\n\n"]), awkward, awkward, awkward)
def test_index_lines_keep_the_index_and_reach_their_files_whatever_they_are_called(index, name, title, description):
    text = f"---\nname: {quoted(title + 'x')}\ndescription: {quoted(description + chr(92) + 'x')}\n---\n"
    files = {f"{name}1.md": text, f"sub/{name}2.md": text}
    folder = folder_with({"MEMORY.md": index, **files})
    edits = [edit for name in files for finding in findings_in(folder, name) for edit in finding.fixes[0].edits]
    after = apply_edits(index, edits)
    assert after.startswith(index)
    assert "\r" not in index or after.count("\n") == after.count("\r\n")
    folder = folder_with({"MEMORY.md": after, **files})
    assert [finding for name in ["MEMORY.md", *files] for finding in findings_in(folder, name)] == []


def test_clacky_lists_the_20_files_last_modified():
    files = {f"{number}.md": topic() for number in range(22)}
    folder = folder_with(files, CLACKY)
    found = {name: placed(findings) for name in files if (findings := findings_in(folder, name))}
    assert found == {"0.md": [("beyond-host-limit", 1)], "1.md": [("beyond-host-limit", 1)]}
