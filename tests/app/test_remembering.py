import shutil

import pytest
import yaml

from tests.support.files import CONFIG, ID, INBOX, WORKING, A, read, records, tree, write, write_records
from tests.support.folder import INDEX, TEA
from tests.support.topics import TOKEN


def header(text):
    return yaml.safe_load(text.split("---\n")[1])


def test_a_topic_gets_a_header_and_its_line_and_the_closest_memory_is_shown(project):
    said = project.do("remember", "Sencha is bought in May. Order early.", "--name", "buying", "--type", "feedback")
    text = project.text("buying.md")
    assert header(text) == {
        "name": "buying",
        "description": "Sencha is bought in May.",
        "metadata": {"type": "feedback"},
    }
    assert text.endswith("---\n\nSencha is bought in May. Order early.\n")
    assert project.text("MEMORY.md") == f"{INDEX}- [buying](buying.md) — Sencha is bought in May.\n"
    assert str(project.folder / "buying.md") in said
    assert "seventy degrees" in said
    assert project.codes() == []


@pytest.mark.parametrize(
    "text",
    [
        "Fixed in PR #12: never again",
        "--- a [b](c) 'd' \"e\"",
        "yes",
        "周五不要部署",
        "- a bullet\nand more",
        "😀",
        "memory",
        "aux",
    ],
)
def test_any_text_gives_a_sound_topic_and_makes_the_folder(project, text):
    shutil.rmtree(project.folder.parent)
    project.do("remember", "--", text)
    (name,) = tree(project.folder).keys() - {"MEMORY.md"}
    assert name.lower() != "memory.md"
    assert project.text(name).endswith(f"\n{text}\n")
    assert yaml.safe_load(project.text(name).splitlines()[2]) == {"description": " ".join(text.split())}
    assert set(project.codes()) <= {"thin-description"}


def test_a_second_copy_is_not_added(project):
    project.do("remember", "Releases go out on Tuesdays.")
    before = tree(project.folder)
    assert "remembered already" in project.do("remember", "releases go out on  Tuesdays", "--name", "other")
    assert "remembered already" in project.do("remember", "Releases go out on Tuesdays.", "--dry-run")
    assert "remembered already" not in project.do("remember", "Tea is green.", "--dry-run")
    assert tree(project.folder) == before
    project.do("remember", "Releases never go out on Tuesdays.")
    assert len(tree(project.folder)) == len(before) + 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([f"The token is {TOKEN}"], "GitHub token"),
        (["Deploys", "--description", TOKEN], "GitHub token"),
        (["  "], "no text"),
        (["Milk", "--name", "tea"], "taken"),
        (["Milk", "--name", "../out"], "leaves the folder"),
        (["Milk", "--type", "drink"], "not a valid type"),
        (["Milk", "--to", "MEMORY.md"], "index"),
        (["Milk", "--to", "docs/notes.txt"], "no folder"),
    ],
)
def test_bad_input_is_refused(project, arguments, cause):
    message = project.refuses("remember", *arguments)
    assert cause in message
    assert TOKEN not in message


def test_with_a_full_index_the_topic_is_kept_outside_it(project):
    write(project.folder, {"MEMORY.md": (index := INDEX + "- a note\n" * 197)})
    assert "MEMORY.md is full, so this memory is kept outside it" in project.do("remember", "Milk is in the door")
    assert project.text("MEMORY.md") == index
    assert "not-in-index" not in project.codes()
    assert project.json("search", "milk")["hits"][0]["path"] == str(project.folder / "milk-is-in-the-door.md")
    assert "remembered already" in project.do("remember", "Milk is in the door")
    write(project.folder, {"MEMORY.md": INDEX})
    project.do("promote", "milk-is-in-the-door")
    assert "(milk-is-in-the-door.md)" in project.text("MEMORY.md")


def test_with_full_notes_the_memory_gets_a_file_of_its_own(project):
    notes = "- a note\n" * 5000
    write(project.root, {"claw/SOUL.md": "", "claw/MEMORY.md": notes})
    claw = project.root / "claw"
    assert "MEMORY.md is full" in project.do("remember", "Milk is in the door", "--to", claw)
    assert read(claw, "MEMORY.md") == notes
    assert "Milk is in the door" in read(claw, "memory/milk-is-in-the-door.md")


def test_a_topic_that_is_named_takes_a_paragraph(project):
    project.do("remember", "Milk goes in last.", "--to", "tea.md")
    assert project.text("tea.md") == f"{TEA}\nMilk goes in last.\n"


def test_a_store_gets_an_entry_with_its_record_and_the_inbox_does_when_it_is_over_budget(project):
    write(project.root, {WORKING: f"# Now\r\n- Lunch is at noon ^{A}\r\n", CONFIG: "budget = 10"})
    write_records(project.root, A)
    project.do("remember", "Cups are upstairs")
    project.do("remember", "The kettle needs descaling in May")
    project.do("remember", "Ana drinks mate", "--to", "memory/registers/people.md")
    assert ID.sub("", read(project.root, WORKING)) == "# Now\r\n- Lunch is at noon\r\n- Cups are upstairs\r\n"
    assert "- The kettle needs descaling in May ^tr" in read(project.root, INBOX)
    assert "- Ana drinks mate ^tr" in read(project.root, "memory/registers/people.md")
    assert sorted(one["tier"] for one in records(project.root).values()) == ["register"] * 2 + ["working"] * 2
    assert "remembered already" in project.do("remember", "Cups are upstairs")
    assert project.codes() == []


def test_local_instructions_do_not_take_the_memory_of_a_project_that_has_topics(project):
    write(project.root, {WORKING: "Use tabs.\n"})
    project.do("remember", "Cups are upstairs")
    assert "cups-are-upstairs.md" in tree(project.folder)


@pytest.mark.parametrize(
    ("there", "made", "text"),
    [
        (
            ".serena/memories/a.md",
            ".serena/memories/cups-are-upstairs.md",
            "# cups are upstairs\n\nCups are upstairs\n",
        ),
        (
            "memory-bank/projectbrief.md",
            "memory-bank/cups-are-upstairs.md",
            "# cups are upstairs\n\nCups are upstairs\n",
        ),
    ],
)
def test_a_host_without_headers_gets_none(project, there, made, text):
    shutil.rmtree(project.folder)
    write(project.root, {there: "Words.\n"})
    project.do("remember", "Cups are upstairs")
    assert read(project.root, made) == text


def test_a_host_that_loads_notes_gets_a_bullet(project):
    shutil.rmtree(project.folder)
    write(project.root, {"SOUL.md": "", "AGENTS.md": "", "MEMORY.md": "# Memory\n- Tea at four"})
    project.do("remember", "Cups are upstairs")
    assert read(project.root, "MEMORY.md") == "# Memory\n- Tea at four\n- Cups are upstairs"
