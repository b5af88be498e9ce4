"""A review as a dialogue, in which the server has every rule."""

import json

import pytest
from pygls.exceptions import JsonRpcException

from tests.support.files import ARCHIVE, CONFIG, WORKING, A, B, read, tree, write, write_records
from tests.support.topics import claude_folder, topic

ITEM_KEYS = {"id", "path", "reason", "why", "actions"}


class Review:
    def __init__(self, client):
        self.client = client

    async def start(self, **arguments):
        self.step = await self.client.command("recall.review", arguments)
        return self

    @property
    def keys(self):
        return "".join(choice["key"] for choice in self.step["choices"])

    async def press(self, key):
        for run in (one["run"] for one in self.step["choices"] if one["key"] == key and one["run"]):
            await self.client.command(run["command"], run["arguments"] | {"yes": True})
        self.step = await self.client.command("recall.review", {"review": self.step["review"], "key": key})

    async def escape(self):
        await self.press(self.step["escape"])


@pytest.fixture
def full(home, root):
    """An index with three lines too many."""
    topics = {f"t{n}.md": topic(f"t{n}", f"Subject {n}", f"Fact number {n}.\n") for n in range(203)}
    return write(claude_folder(home, root), topics | {"MEMORY.md": "".join(f"- [{one}]({one})\n" for one in topics)})


async def test_it_shows_what_the_decisions_free(client, full):
    review = await Review(client).start()
    assert review.step["title"].startswith("Review in project: t")
    assert (review.step["loads"], review.keys) == (["MEMORY.md: 203 of 200 lines (3 over)"], "dkpsaxfnq")
    await review.press("d")
    assert review.step["loads"] == ["MEMORY.md: 203 of 200 lines (3 over) now, 202 after these decisions"]
    await review.press("b")
    await review.press("f")
    assert (review.step["prompt"], review.step["loads"][0][-30:]) == (
        "Apply 63 decisions?",
        "now, 140 after these decisions",
    )
    await review.press("y")
    assert (review.keys, len(read(full, "MEMORY.md").splitlines())) == ("", 140)


async def test_no_number_of_escapes_drops_a_decision(client, full):
    before, review = tree(full), await Review(client).start()
    await review.press("p")
    prompts = []
    for _ in range(4):
        await review.escape()
        prompts.append(review.step["prompt"])
    assert prompts == ["Apply 1 decision?", "Discard your 1 decision?"] * 2
    with pytest.raises(JsonRpcException, match="no choice 'y'"):
        await review.press("y")
    await review.press("c")
    assert (review.keys, tree(full)) == ("", before)


async def test_it_offers_to_tag_and_then_reviews_what_was_tagged(client, root):
    write(root, {WORKING: "- We ship on Tuesdays [superseded]\n"})
    review = await Review(client).start()
    assert (review.keys, review.step["prompt"][-20:]) == ("tn", "1 entry can get one.")
    await review.press("t")
    assert (review.step["text"], review.step["line"]) == ("We ship on Tuesdays [superseded]", 1)
    await review.press("a")
    await review.press("y")
    assert "Tuesdays" in read(root, ARCHIVE)
    titles = [one["title"] for one in (await client.command("recall.history", {}))["changes"]]
    assert titles == ["Archive “We ship on Tuesdays [superseded]”", "Tag 1 entry"]


async def test_entries_and_topics_are_one_type_of_item(client, recall, root, full):
    write(root, {WORKING: f"- one two ^{A}\n- three ^{B}\n", CONFIG: "budget = 2"})
    write_records(root, A, B)
    found = json.loads(recall("maintain", "--json").stdout)
    assert found["candidates"][0].keys() == found["topics"][0].keys() >= ITEM_KEYS
    review = await Review(client).start(within=str(root))
    await review.press("d")
    assert review.step["loads"] == ["CLAUDE.local.md: 3 of 2 words (1 over) now, 1 after these decisions"]
    assert review.step["prompt"] == "Apply 1 decision?"


@pytest.fixture
def untidy(home, root):
    notes = "".join(f"- Shelf {n} holds jar {n}\n" for n in range(180))
    files = {
        "a.md": topic("a", "Schemas", "Use zod/mini everywhere.\n"),
        "b.md": topic("b", "Forms", "Never use zod/mini.\n"),
    }
    index = f"- [A](a.md)\n- [B](b.md)\n- [Gone](gone.md)\n\n## House\n{notes}"
    return write(claude_folder(home, root), files | {"MEMORY.md": index})


async def test_lines_are_removed_notes_extracted_and_topics_merged_in_an_open_index(client, untidy):
    client.open(untidy / "MEMORY.md")
    review = await Review(client).start()
    for key in "vem":
        await review.press(key)
    assert review.step["loads"] == ["MEMORY.md: 185 of 200 lines now, 3 after these decisions"]
    await review.press("y")
    assert sorted(path.name for path in untidy.glob("*.md")) == ["MEMORY.md", "a.md", "house.md"]
    assert (await client.command("recall.maintain", {}))["topics"] == []


async def test_opening_an_item_ends_the_review_at_both_passages_and_keeps_the_decisions(client, untidy):
    review = await Review(client).start()
    for key in "vno":
        await review.press(key)
    assert (review.step["prompt"], client.client.shown_documents) == ("Apply 1 decision?", [])
    await review.press("y")
    shown = [(one.uri, one.selection.start.line) for one in client.client.shown_documents]
    assert (review.keys, shown) == ("", [((untidy / name).as_uri(), 5) for name in ("a.md", "b.md")])
