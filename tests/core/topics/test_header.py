import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from recall_ls.core.markdown.header.quoting import as_value
from recall_ls.core.markdown.header.reading import read_header


def read(text):
    header = read_header(text)
    return header.title, header.description, text[header.body_start :]


@pytest.mark.parametrize(
    "fields",
    [
        "name: Tea\ndescription: Green tea",
        "topic: Tea\nname: Other\ndescription: Green tea",
        "name: \"Tea\"\ndescription: 'Green tea'  ",
        "name: Tea\ndescription: >-\n  Green\n  tea",
        "name: Tea\ndescription: |\n  Green\n  tea",
        "name: Tea\ndescription:\n  Green\n  tea",
        "name:\tTea\ndescription: Green\xa0tea",
        "Name: Tea\nDESCRIPTION: Green tea",
        "name: Tea\ndescription: Green tea\nmetadata:\n  name: Inner\n  description: Inner",
        "name: Tea\ndescription:\n  - Green tea",
        "name: Tea\n  description: Green tea",
        "{name: Tea, description: Green tea}",
        "name: Tea\ndescription:Green tea",
        "name：Tea\ndescription:\xa0Green tea",
        "name: Tea\nother: [never closed\ndescription: Green tea",
        'name: "Tea"\nstray words\ndescription: "Green tea"',
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_spelling_of_a_header_reads_alike(fields, line_end):
    text = f"---\n{fields}\n---\nBody\n".replace("\n", line_end)
    assert read(text) == ("Tea", "Green tea", f"Body{line_end}")


@pytest.mark.parametrize(
    "value", ["Releases: check first", "broke in #4", "#4 broke", '"Stray', '"A" or "B"', "*bold* words", "!urgent fix"]
)
def test_a_value_that_yaml_refuses_or_cuts_is_read_as_written(value):
    assert read(f"---\ndescription: {value}\nname: Tea\n---\n") == ("Tea", value, "")


@pytest.mark.parametrize("above", ["\n", " \n\n", "# Title\n", "# Title\n\n", "<!-- generated -->\n"])
def test_a_header_below_blank_lines_or_a_title_is_read(above):
    assert read(f"{above}---\nname: Tea\n---\nBody") == ("Tea", None, "Body")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "---",
        "---\n",
        "Words\n",
        "---\nWords\n",
        "# Title\n\n---\nNote: a rule\n---\n",
        "Words\n---\nname: x\n---\n",
    ],
)
def test_rules_are_no_header(text):
    assert read(text) == (None, None, text)


@pytest.mark.parametrize("body", ["Plain words\n", "\n# Title\n\nNote: words\n", "\nWords\n\n---\n\nMore\n"])
def test_an_unclosed_header_leaves_the_body_whole(body):
    assert read(f"---\nname: Tea\ndescription: Green\n{body}") == ("Tea", "Green", body)


def test_the_start_of_a_file_is_enough():
    text = "---\nname: Tea\ndescription: Green\n" + "other: words\n" * 9000 + "---\n"
    assert read(text[:70_000])[:2] == read(text)[:2] == ("Tea", "Green")


PIECES = [
    *"ab1 :#\"'-[]{},&*!|>%@`\\?\t\n\xa0\u2028\0é😀",
    ": ",
    " #",
    "\n  ",
    "\nname: ",
    "\nmetadata:\n  type: ",
    "\r\n",
]
soup = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@given(st.lists(st.sampled_from([*PIECES, "---\n", "...\n", "\n---\n"]), max_size=20).map("".join))
def test_any_text_has_a_body_start(tail):
    assert 0 <= read_header(f"---\n{tail}").body_start <= len(tail) + 4


@given(st.one_of(soup, st.text(), st.sampled_from(["no", "1e3", "2026-01-02", "~", "<<", "="])))
def test_a_written_value_reads_back(text):
    line = " ".join(text.split()) or "x"
    assert yaml.safe_load(f"key: {as_value(line)}") == {"key": line}
