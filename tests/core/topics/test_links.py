import pytest

from recall_ls.core.ide.navigation import definitions, follow_links
from recall_ls.core.markdown.links import read_links
from tests.core.topics.folders import TOP, findings_in, folder_with, topic

OTHERS = {"green_tea.md": topic("Sencha", "Intro\n\n## Water heat\n"), "sub/my café.md": topic("cafe")}


def on_index(text, **options):
    return findings_in(folder_with({"MEMORY.md": text, **OTHERS}, excluded=["hidden.md"]), "MEMORY.md", **options)


@pytest.mark.parametrize(
    "text",
    [
        "[a](green_tea.md) [b](./green_tea.md#water) [c](sub/../green_tea.md 'Title') [d](green\\_tea.md)",
        "[a](sub/my%20caf%C3%A9.md) [b](<sub/my café.md>) [c](sub/my café.md)",
        "[[green_tea]] [[Green_Tea.md]] [[sencha]] [[Sencha#Water|the tea]] | [[Sencha\\|tea]] |",
        "[[sub/my café]] [[my cafe\u0301]]",
        "[a](hidden.md) [[hidden]]",
        "[a](https://example.com/gone.md) [b](mailto:a@example.md) [c](//example.com/gone.md) [d](#gone)",
        "[a](/etc/gone.md) [b](~/gone.md) [c](C:/gone.md) [d](src/gone.py) ![e](gone.png) ![[gone.png]]",
        "`[a](gone.md)` ``a ` [[gone]]`` <!-- [a](gone.md) --> `wraps\n[[gone]]`",
        "```\n[a](gone.md)\n```\n- item\n  ~~~\n  [[gone]]\n  ~~~\n\nCode:\n\n    [[gone]]\n<!--\n[[gone]]\n-->",
        "\\[a](gone.md) \\[[gone]] a](gone.md)",
        "if [[ -f x ]]; grep [[:alpha:]]; rows[[i]]; [[1, 2], [3, 4]]; [[1]]; [[...]]; [[a]](https://example.com)",
        "[Note]: gone.md is no longer used",
    ],
)
def test_these_are_not_broken(text):
    assert on_index(text) == []


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("- [Gone](gone.md) — hook", "gone.md"),
        ("# 😀 [`code` and [brackets]](gone.MD#part)", "gone.MD"),
        ("- a stray `\n- [a](gone(1).md) and `", "gone(1).md"),
        ("[wraps\nhere](../gone.md)", "../gone.md"),
        ("[a]: gone.md", "gone.md"),
        ("> See [[gone away|this]].", "gone away"),
        ("见[[绿茶]]", "绿茶"),
    ],
)
def test_a_broken_link_is_marked_at_its_target(text, marked):
    (finding,) = on_index(text)
    line, start, end = finding.span
    assert (finding.code, text.split("\n")[line][start:end]) == ("broken-link", marked)


def test_a_target_outside_the_folder_is_looked_up():
    assert on_index("[a](../notes.md)", outside={TOP.parent / "notes.md"}) == []


@pytest.mark.parametrize("piece", ["[", "[[a", "[a](", "[a](<", "[a](b(c)", "[a](\\)", "[a]: ", "`", "[](\\", "[[1 "])
def test_one_very_long_line_is_read(piece):
    assert read_links("a " + piece * 30_000 + " [[end]]")[-1].target == "end"


def test_links_lead_to_their_heading():
    folder = folder_with({"MEMORY.md": "[a](green_tea.md#water-heat) [[sencha#Water heat]] [[cafe]] [[x]]", **OTHERS})
    targets = follow_links(folder, folder.index, lambda _: False)
    assert [(path.name, line) for _, path, line in targets] == [*[("green_tea.md", 7)] * 2, ("my café.md", 0)]


def test_a_link_is_found_from_its_text_too():
    folder = folder_with({"MEMORY.md": "- [Tea](a.md) [[b]] c", "a.md": "", "b.md": ""})
    targets = [definitions(folder, folder.index, 0, column, lambda _: False) for column in range(21)]
    assert "".join(target[0].path.stem if target else "." for target in targets) == "..aaaaaaaaaaa.bbbbb.."
