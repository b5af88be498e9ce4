import pytest

from recall_ls.core.ide.completion import complete
from recall_ls.core.text.edits import apply_edits, replace
from tests.core.topics.folders import CLACKY, CLAUDE_CODE, TOP, folder_with, topic


def completed(marked, host=CLAUDE_CODE, name="new.md"):
    """The text after each completion at `‸`, by label."""
    before, after = marked.split("‸")
    folder = folder_with({name: before + after, "green tea.md": topic("sencha")}, host)
    offers = complete(folder, folder.files[TOP / name], before.count("\n"), len(before.rpartition("\n")[2]))
    return {offer.label: apply_edits(before + after, [replace(offer.span, offer.text)]) for offer in offers}


@pytest.mark.parametrize(
    ("marked", "result"),
    [
        ("See [[‸", "See [[sencha]]"),
        ("See [[se‸]] now", "See [[sencha]] now"),
        ("See [[s‸xx|tea]]", "See [[sencha|tea]]"),
        ("See [[‸ and [[other]]", "See [[sencha]] and [[other]]"),
        ("[Tea](‸", "[Tea](green%20tea.md)"),
        ("[Tea](gr‸ey.md#a) b", "[Tea](green%20tea.md#a) b"),
        ("a\n[Tea](‸) b", "a\n[Tea](green%20tea.md) b"),
    ],
)
def test_a_target_is_completed_and_closed_once(marked, result):
    assert list(completed(marked).values()) == [result]


def test_targets_are_relative_to_the_file_and_named_as_the_host_does():
    assert list(completed("[a](‸", name="sub/new.md")) == ["../green%20tea.md"]
    assert list(completed("[[‸", CLACKY)) == ["green tea"]


@pytest.mark.parametrize(
    "marked",
    ["Words ‸", "na‸", "`[[‸`", "```\n[[‸\n```", "[[a]] ‸", "[a](https://‸", "---\ndescription: [[‸\n---", "type: ‸"],
)
def test_nothing_is_offered_elsewhere(marked):
    assert completed(marked) == {}


@pytest.mark.parametrize(
    ("marked", "host", "keys"),
    [
        ("---\nname: a\n‸\n---\n", CLAUDE_CODE, ["description", "type", "metadata", "triggers"]),
        ("---\nname: a\nde‸", CLAUDE_CODE, ["description", "type", "metadata", "triggers"]),
        ("---\nmetadata:\n  ‸\n---\n", CLAUDE_CODE, ["type"]),
        ("---\nmetadata:\n  type: user\n‸\n---\n", CLAUDE_CODE, ["name", "description", "triggers"]),
        ("---\n‸", CLACKY, ["topic", "description", "updated_at", "triggers"]),
    ],
)
def test_the_keys_that_the_header_lacks_are_offered(marked, host, keys):
    assert list(completed(marked, host)) == keys


def test_a_key_gets_one_colon():
    assert completed("---\nna‸\n---")["name"] == "---\nname: \n---"
    assert completed("---\nna‸m: a\n---")["name"] == "---\nname: a\n---"


@pytest.mark.parametrize("form", ["---\ntype: {}\n---", "---\nmetadata:\n  type: {}\n---"])
def test_types_are_offered_in_both_places(form):
    types = ["user", "feedback", "project", "reference"]
    assert completed(form.format("f‸x")) == {name: form.format(name) for name in types}
