"""What a hit and a recalled topic show, through the real command line."""

import json
import os
import time
from pathlib import Path

import click
import pytest

from recall_ls.app.recall.results import Hit, Source
from recall_ls.cli.recall import hit_as_text
from recall_ls.core.files.kinds import Status, Tier
from tests.support.files import WORKING, A, record, write, write_records

FOLDER = ".claude/memory"
FRIDAY = "---\nname: Deploys\ndescription: Never deploy on a Friday\n---\nAsk the team first.\n"


@pytest.fixture
def ask(recall):
    return lambda *arguments: json.loads(recall(*arguments, "--json").stdout)


def backdate(path, days):
    os.utime(path, (time.time() - days * 86400 - 60,) * 2)


@pytest.mark.parametrize(("title", "section"), [("# Hosts\n", "## {}\n### Database\n"), ("", "# {}\n## Database\n")])
def test_parent_headings_are_matched_and_shown(recall, ask, root, title, section):
    text = f"{title}{section.format('Staging')}- Safe to wipe\n{section.format('Production')}- Restore takes a day\n"
    write(root, {"memory/registers/hosts.md": text})
    task = "wipe the production database"
    assert "**Production › Database**\n- Restore takes a day" in recall("topic", task).stdout
    assert "Staging › Database" in recall("search", task).stdout
    first = ask("search", "production database")["hits"][0]
    assert (first["heading"], first["headings"]) == ("Database", ["Production", "Database"])


def test_a_topic_shows_its_description_file_and_age(recall, ask, root):
    file = write(root, {f"{FOLDER}/deploys.md": FRIDAY}) / FOLDER / "deploys.md"
    backdate(file, 65)
    assert recall("topic", "deploy").stdout.endswith(
        f"### Deploys\n\nAbout: Never deploy on a Friday\nFile: {file}, 2 months old\n\nAsk the team first.\n"
    )
    assert (
        recall("search", "Friday").stdout == f"{file.relative_to(root)}:3  2 months old\n  Never deploy on a Friday\n"
    )
    assert ask("topic", "deploy")["topics"][0]["age_days"] == 65


def test_a_record_or_a_header_dates_what_a_clone_has_made_new(ask, root):
    dated = FRIDAY.replace("name:", "metadata:\n  modified: 2020-01-01T10:00:00Z\nname:")
    write(root, {WORKING: f"- Friday lunch ^{A}\n- Friday demo\n", f"{FOLDER}/deploys.md": dated})
    write_records(root, **{A: record(created_at="2020-01-11T10:00:00Z")})
    ages = {hit["text"]: hit["age_days"] for hit in ask("search", "Friday")["hits"]}
    assert (ages["Friday demo"], ages["Never deploy on a Friday"] - ages["Friday lunch"]) == (0, 10)
    assert ages["Friday lunch"] > 365


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({"a.md": "---\nname: A\ntags: [tea, otter]\n---\nText.\n"}, ("a.md", 3)),
        ({"a.md": "---\nname: A\nmetadata:\n  tags:\n    - tea\n    - otter\n---\nText.\n"}, ("a.md", 4)),
        ({"a.md": "---\nname: A\ntags: otter\n---\n"}, ("a.md", 3)),
        ({"a.md": FRIDAY, "MEMORY.md": "# Index\n- [Deploys](a.md): ask the otter\n"}, ("MEMORY.md", 2)),
        ({"MEMORY.md": "- [Gone](gone.md): ask the otter\n"}, ("MEMORY.md", 1)),
        ({"a.md": f"{FRIDAY}## Otter\n## Next\nText.\n"}, ("a.md", 6)),
    ],
)
def test_a_word_is_found_wherever_it_stands(ask, root, files, place):
    write(root / FOLDER, files)
    assert [(Path(hit["path"]).name, hit["line"]) for hit in ask("search", "otter")["hits"]] == [place]


def test_an_index_line_speaks_for_its_topic_and_a_note_for_itself(ask, root):
    write(root / FOLDER, {"a.md": FRIDAY, "MEMORY.md": "- [Deploys](a.md): canary rollout\n- Prefers pnpm over yarn\n"})
    answer = ask("topic", "canary rollout")
    assert ([topic["topic"] for topic in answer["topics"]], answer["entries"]) == (["Deploys"], [])
    assert "### MEMORY.md\n\n- Prefers pnpm over yarn" in ask("topic", "pnpm or yarn?")["markdown"]


@pytest.mark.parametrize(
    "text",
    [
        "| a | b |\n| - | - |\n" + "| some row | of no interest at all |\n" * 30 + "| otters | here |\n",
        "Nothing much is said here. " * 200 + "Then come the otters. " + "And more follows. " * 50,
    ],
    ids=["table", "paragraph"],
)
@pytest.mark.parametrize("file", [WORKING, f"{FOLDER}/a.md"])
def test_a_hit_shows_its_match(recall, ask, root, file, text):
    write(root, {file: text})
    output = recall("search", "otter").stdout
    assert "[…] " in output
    assert "otters" in output
    assert len(output) < 800
    [hit] = ask("search", "otter")["hits"]
    assert ("otters" in hit["excerpt"], hit["text"]) == (True, text.strip())


@pytest.mark.parametrize(
    ("text", "term", "marked"), [("Two Otters \x1b", "otter", "Otters"), ("喝绿茶吧", "绿茶", "绿茶")]
)
def test_the_match_is_marked_for_a_terminal(root, text, term, marked):
    hit = Hit(
        root,
        1,
        text,
        (),
        None,
        Tier.TOPIC,
        Status.ACTIVE,
        1,
        None,
        Source(root, "", False, False),
        frozenset([term]),
        0,
    )
    assert click.style(marked, fg="red", bold=True) in hit_as_text(hit)
    assert "\x1b" not in click.unstyle(hit_as_text(hit))


def test_one_file_does_not_fill_all_the_hits(ask, root):
    other = "Among a great many other things that are said in this line, one is about an otter.\n"
    write(root / FOLDER, {"otters.md": "- otter\n" * 30, "b.md": other, "c.md": other})
    hits = ask("search", "otter")["hits"]
    assert (len(hits), len({hit["path"] for hit in hits})) == (10, 3)


@pytest.mark.parametrize("text", ["We ship on Tuesdays", "We ship on Tuesdays.", "ship 定在星期二。"])
def test_a_description_that_repeats_the_body_is_no_second_hit(recall, ask, root, text):
    write(root / FOLDER, {"deploys.md": FRIDAY})
    assert recall("remember", text).returncode == 0
    (hit,) = ask("search", "ship")["hits"]
    assert recall("archive", hit["path"]).returncode == 0
    assert [hit["status"] for hit in ask("search", "ship")["hits"]] == ["archived"]


def test_a_description_and_a_body_that_differ_are_two_hits(ask, root):
    write(root / FOLDER, {"deploys.md": FRIDAY.replace("Ask the team", "On a Friday, ask the team")})
    assert sorted(hit["line"] for hit in ask("search", "friday")["hits"]) == [3, 5]


def test_a_topic_that_is_copied_into_two_folders_is_given_once(ask, tmp_path):
    one = write(tmp_path / "one", {"a.md": FRIDAY})
    two = write(tmp_path / "two", {"b.md": FRIDAY.replace("\n", "\r\n"), "c.md": FRIDAY.replace("team", "boss")})
    answer = ask("topic", "deploy", "--memories", one, "--memories", two, "--limit", 2)
    assert ({topic["path"] for topic in answer["topics"]}, answer["omitted"]) == (
        {str(one / "a.md"), str(two / "c.md")},
        0,
    )


def test_comments_are_left_out_of_a_topic_except_in_code(recall, root):
    body = "<!-- Fill in\n\nthe steps -->\n\nOwner: Ana<!-- a name -->\n\n```html\n<!-- kept -->\n```\n"
    write(root / FOLDER, {"a.md": f"{FRIDAY}\n{body}<!-- never closed\nx\n"})
    assert recall("topic", "deploy").stdout.endswith("first.\n\nOwner: Ana\n\n```html\n<!-- kept -->\n```\n")


def test_the_next_best_topics_are_listed_also_when_none_passes(ask, root):
    write(root / FOLDER, {f"{n}.md": f"---\nname: N{n}\ndescription: D{n}\n---\nSeen a heron.\n" for n in range(7)})
    answer = ask("topic", "plan a weekend trip with binoculars to watch a heron")
    assert answer["topics"] == []
    assert [(one["topic"], one["description"]) for one in answer["related"]] == [(f"N{n}", f"D{n}") for n in range(5)]
    assert ask("topic", "ok go ahead")["related"] == []


def test_a_subagents_memory_is_labelled(recall, ask, root):
    write(root, {".claude/agent-memory/reviewer/deploys.md": FRIDAY})
    [topic], [hit] = ask("topic", "deploy")["topics"], ask("search", "Friday")["hits"]
    assert "(reviewer)" in topic["source"] == hit["source"]
    assert all(hit["source"] in recall(command, "deploy").stdout for command in ("topic", "search"))
