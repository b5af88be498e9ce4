import pytest

from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.nodes import Heading
from tests.support.files import A, B


def entries(text, **options):
    return [placed.node for placed in parse(text, **options).entries()]


@pytest.mark.parametrize(
    "line",
    [
        "- Prefers tabs",
        "- [ ] Renew cert",
        "- [Guide](g.md)",
        "- [[Deploys]]",
        "- [a] and [b]",
        "- **DB**: Postgres",
        "- 2^10 is 1024",
        "- Pin react to `^18.2`",
        "- Run `npm i react ^18.2`",
        f"- Write `text ^{A} text` to tag",
        "- Fact <!-- ^x -->",
        "- <!-- note --> Fact",
        "- **status**: with nothing above it",
        "- a\u2028- b\x0c- c\x1c- d",
    ],
)
def test_untagged(line):
    assert [entry.state for entry in entries(line)] == ["untagged"]


@pytest.mark.parametrize("ending", [f" ^{A}", f" ^{A} \t", f"\t^{A}", f"\xa0^{A}\xa0", f" ^{B} then ^{A}"])
def test_tagged(ending):
    [entry] = entries(f"- Prefers tabs{ending}\n")
    assert (entry.id, entry.malformed, entry.misplaced) == (A, (), ())


@pytest.mark.parametrize("word", ["tr0A1B2C3D4E", "tr0a1b", "tr-0a1b2c3d4e", "note-1", "18.2", f"{A}.", f"{A}f", ""])
def test_malformed(word):
    [entry] = entries(f"- Prefers tabs ^{word}")
    assert (entry.state, [mark.word for mark in entry.malformed]) == ("malformed", [word])


@pytest.mark.parametrize("tail", [" in Go", ", in Go", " <!-- note -->", "绿茶 好"])
def test_misplaced(tail):
    [entry] = entries(f"- Prefers tabs ^{A}{tail}")
    assert (entry.state, [mark.word for mark in entry.misplaced]) == ("malformed", [A])


@pytest.mark.parametrize(
    "text",
    [
        "- [None captured yet]",
        "- [not yet set]  ",
        f"- [none] ^{A}",
        "- [none] <!-- fill in -->",
        "- ",
        "-",
        "- - -",
        "  - indented",
        "* fact",
        "1. fact",
        "> - quoted",
        "- <!-- only a comment -->",
        "- ```\n  code\n  ```",
        "---\ntags:\n- one\n---\n",
        "<!--\n- example\n\n- another\n-->",
        "```\n- code\n```",
        "````\n```\n- code\n````",
        "~~~\n```\n- code\n~~~",
        "```\n- never closed",
    ],
)
def test_no_entry(text):
    assert entries(text) == []


@pytest.mark.parametrize(
    "above",
    ["```x```", "<!-- c -->", "text <!--", "`<!--`", "---", "    ```", "<details>", "```\n<!--\n```", "<!--\n```\n-->"],
)
def test_what_hides_nothing(above):
    assert [entry.text for entry in entries(f"{above}\n- fact\n")] == ["fact"]


@pytest.mark.parametrize(
    "rest",
    [
        "  that wraps",
        "that wraps lazily",
        "  - child",
        " - child",
        "\t- child",
        "\n  second paragraph",
        "  ```\n  x ^1\n\n  ```",
    ],
)
def test_multi_line(rest):
    first, second = entries(f"- Long thought\n{rest}\n\n- next\n")
    assert (first.state, "\n".join(first.lines)) == ("multi-line", f"- Long thought\n{rest}")
    assert second.state == "untagged"


@pytest.mark.parametrize(
    "below", ["\ntext", "# Title", "</details>", "| a | b |", "<!-- c -->", "   ", "\xa0\ntext", "* other"]
)
def test_what_does_not_continue_an_entry(below):
    assert [entry.lines for entry in entries(f"- fact\n{below}\n")] == [("- fact",)]


@pytest.mark.parametrize(
    "label",
    [
        "**confidence**: high",
        "**Confidence:** high",
        "*Added: 2026-02-05*",
        "_due_: Friday",
        "__STATUS__ open",
        "**Last verified**: today",
        "**Alternatives considered**: none",
        "**status**：完成",
    ],
)
def test_attributes_belong_to_the_entry_above(label):
    text = f"- **claim**: Budget is 5k\n- {label}\n"
    [entry] = entries(text)
    assert (entry.state, entry.untagged_attributes) == ("untagged", 1)
    assert len(entries(text, labels=())) == 2


@pytest.mark.parametrize(
    "text",
    [
        "- a\n- **Status page**: up",
        "- a\n- status: plain",
        "- a\n# Below\n- **status**: apart",
        "- a\n- _status_page_: up",
    ],
)
def test_what_is_no_attribute(text):
    assert len(entries(text)) == 2


def test_an_id_on_any_line_tags_the_entry():
    assert entries(f"- a\n  b ^{A}")[0].id == A
    assert entries("- a\n  b ^x")[0].state == "malformed"
    [entry] = entries(f"- a ^{A}\n- **due**: May ^{B}")
    assert ([tag.word for tag in entry.tags], entry.untagged_attributes, entry.text) == ([A, B], 0, "a\n- **due**: May")


@pytest.mark.parametrize("label", ["superseded_by", "evidence"])
def test_an_attributes_whole_value_is_a_reference(label):
    [entry] = entries(f"- a\n- **{label}**: ^{A}")
    assert (entry.state, entry.superseded) == ("untagged", label == "superseded_by")


def test_a_successor_is_a_reference_even_when_every_bullet_is_an_entry():
    assert [entry.state for entry in entries(f"- a\n- **superseded_by**: ^{A}", labels=())] == ["untagged"] * 2


@pytest.mark.parametrize(
    ("text", "superseded"),
    [
        ("- a [superseded]", True),
        ("- [Superseded: 2026-01-01] a", True),
        ("- a\n- **superseded_by**: the new plan", True),
        ("- a\n- **superseded_by**: none", False),
        ("- mark it `[superseded]`", False),
        ("- [Superseded APIs](old.md)", False),
    ],
)
def test_superseded_by_its_text(text, superseded):
    assert entries(text)[0].superseded is superseded


def test_headings():
    document = parse(f"# C# ^{A}\n## Old [superseded] ##\n- a\n\nNew\n---\n- b\n")
    assert [[heading.text for heading in placed.headings] for placed in document.entries()] == [
        ["C#", "Old [superseded]"],
        ["C#", "New"],
    ]
    first = next(document.nodes()).node
    assert isinstance(first, Heading)
    assert [tag.word for tag in first.tags] == [A]
