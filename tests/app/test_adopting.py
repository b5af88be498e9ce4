import json
import os
import shutil

import pytest

from tests.support.files import tree, write
from tests.support.folder import FILES, INDEX, TEA, memory


@pytest.fixture
def old(project):
    files = {
        "MEMORY.md": "# Index\n- [Tea](tea.md) — black\n- [Cups](sub/cups.md) — where they are\n",
        "tea.md": memory("black-tea", "Assam.\n"),
        "sub/cups.md": memory("cups", "Upstairs, by the [tea](../tea.md).\r\n"),
    }
    return write(project.folder.parent.parent / "-gone" / "memory", files)


@pytest.mark.parametrize("is_its_parent_named", [False, True])
def test_a_project_with_no_memory_gets_every_byte(project, old, is_its_parent_named):
    shutil.rmtree(project.folder.parent)
    before, named = tree(old), old.parent if is_its_parent_named else old
    assert project.run("adopt", named).exit_code == 1
    assert not project.folder.parent.exists()
    project.do("adopt", named, "--yes")
    assert tree(old) == before
    assert tree(project.folder).items() >= before.items()


def test_nothing_is_overwritten_and_a_second_run_adds_nothing(project, old):
    assert "tea.md is taken here" in project.do("adopt", old, "--yes")
    assert project.text("tea.md") == TEA
    assert "Assam" in project.text("tea-adopted.md")
    assert "(../tea-adopted.md)" in project.text("sub/cups.md")
    assert (
        project.text("MEMORY.md") == f"{INDEX}- [Tea](tea-adopted.md) — black\n- [Cups](sub/cups.md) — where they are\n"
    )
    assert project.codes() == []
    assert "already" in project.do("adopt", old, "--yes")
    project.do("undo", "--yes")
    assert tree(project.folder) == {name: text.encode() for name, text in FILES.items()}


def test_what_cannot_be_adopted_is_refused(project, old, tmp_path):
    assert "this project's memory already" in project.refuses("adopt", project.folder, "--yes")
    assert "holds no memory" in project.refuses("adopt", project.root, "--yes")
    assert str(tmp_path / "nowhere") in project.refuses("adopt", tmp_path / "nowhere", "--yes")


def test_tables_and_fences_arrive_whole_and_what_is_left_behind_is_named(project, old):
    blocks = "\n```sh\nmake {0}\n\n- x\n```\n\n| a | b |\n|---|---|\n| {0} | 1 |\n"
    write(project.folder, {"MEMORY.md": INDEX + blocks.format("ours")})
    write(
        old,
        {"MEMORY.md": "# Index\n" + blocks.format("theirs"), "tea.md": memory("tea", "Assam.\n"), "pot.png": b"\xff"},
    )
    assert "only there: pot.png." in project.do("adopt", old, "--yes")
    assert project.text("MEMORY.md") == INDEX + blocks.format("ours") + blocks.format("theirs")
    assert "name: tea-adopted\n" in project.text("tea-adopted.md")
    assert "becomes" not in project.run("adopt", old, "--yes").output


CUPS = memory("cups", "Upstairs.\n\nTwelve are blue.\n\nWash by hand.\n")
LINE = "- [Cups](cups.md) — where they are\n"


@pytest.fixture
def other(project, tmp_path):
    """A folder that has been adopted."""
    folder = write(tmp_path / "laptop/memory", {"MEMORY.md": f"{LINE}- The kettle takes 2 litres\n", "cups.md": CUPS})
    project.do("adopt", folder, "--yes")
    return folder


def again(project, folder):
    """Adopts it, and checks that one more run writes nothing."""
    before = tree(folder)
    output = project.do("adopt", folder, "--yes")
    adopted = tree(project.folder)
    project.do("adopt", folder, "--yes")
    assert (tree(project.folder), tree(folder)) == (adopted, before)
    return output


def topics(project):
    return sorted(path.name for path in project.folder.glob("*.md") if path.name not in FILES)


def drop_the_journal():
    shutil.rmtree(os.environ["RECALL_STATE_DIR"])


def as_released(project, folder):
    """Leaves the records as the first release wrote them."""
    records = {"format": 1, "topics": {}, "adopted": ["/".join(folder.parts[-2:])]}
    write(project.folder, {".recall/topics.json": json.dumps(records)})


THERE, HERE = CUPS.replace("Upstairs", "Downstairs"), CUPS.replace("by hand", "in the machine")


@pytest.mark.parametrize("state", ["recorded", "no journal", "released"])
@pytest.mark.parametrize(
    ("there", "here", "result"),
    [
        (THERE, CUPS, THERE),
        (CUPS, HERE, HERE),
        (THERE, HERE, THERE.replace("by hand", "in the machine")),
        (THERE, THERE + "More.\n", THERE + "More.\n"),
        (CUPS + "A.\n", CUPS + "B.\n", CUPS + "B.\nA.\n"),
        (THERE.replace("\n", "\r\n"), CUPS, THERE),
        (THERE, CUPS.replace("\n", "\r\n"), THERE.replace("\n", "\r\n")),
    ],
)
def test_a_second_run_brings_what_has_changed(project, other, state, there, here, result):
    if state == "no journal":
        drop_the_journal()
    elif state == "released":
        as_released(project, other)
    write(other, {"cups.md": there})
    write(project.folder, {"cups.md": here})
    again(project, other)
    assert (project.text("cups.md"), topics(project)) == (result, ["cups.md"])
    assert project.codes() == []


def test_lines_that_the_source_has_reordered_follow_though_the_topic_changed_here(project, other):
    steps, swapped = "\n- Soak\n- Dry\n- Rinse\n", "\n- Soak\n- Rinse\n- Dry\n"
    write(other, {"cups.md": CUPS + steps})
    again(project, other)
    write(other, {"cups.md": CUPS + swapped})
    write(project.folder, {"cups.md": THERE + steps})
    again(project, other)
    assert project.text("cups.md") == THERE + swapped


def test_a_true_conflict_keeps_both_texts_in_one_copy_until_it_is_settled(project, other):
    copy, here = "cups (conflicted copy from adopt).md", CUPS.replace("Upstairs", "In the attic")
    write(project.folder, {"cups.md": here})
    for there in THERE, THERE + "More.\n":
        write(other, {"cups.md": there})
        assert copy in again(project, other)
        assert (project.text("cups.md"), project.text(copy), topics(project)) == (here, there, [copy, "cups.md"])
    assert project.codes() == ["sync-conflict"]
    (project.folder / copy).unlink()
    assert "already" in again(project, other)


def test_claude_codes_stamp_is_no_conflict(project, other):
    def stamped(text, day):
        return text.replace("type: project", f"metadata:\n  type: project\n  modified: 2026-03-0{day}")

    write(other, {"cups.md": stamped(CUPS, 1)})
    again(project, other)
    write(other, {"cups.md": stamped(THERE, 2)})
    write(project.folder, {"cups.md": stamped(HERE, 3)})
    again(project, other)
    assert project.text("cups.md") == stamped(THERE.replace("by hand", "in the machine"), 3)


def test_a_topic_with_another_name_here_is_updated_under_that_name(project, old):
    again(project, old)
    write(
        old, {"tea.md": memory("black-tea", "Ceylon.\n"), "sub/cups.md": memory("cups", "By the [tea](../tea.md).\n")}
    )
    again(project, old)
    assert (project.text("tea.md"), topics(project)) == (TEA, ["tea-adopted.md"])
    assert "Ceylon" in project.text("tea-adopted.md")
    assert project.text("sub/cups.md").splitlines()[-1] == "By the [tea](../tea-adopted.md)."


@pytest.mark.parametrize("is_released", [False, True])
@pytest.mark.parametrize(
    "command", ["rename cups mugs", "archive cups", "demote cups", "forget cups --yes", "merge cups --into tea --yes"]
)
def test_what_was_retired_here_does_not_come_back(project, other, command, is_released):
    if is_released:
        as_released(project, other)
    project.do(*command.split())
    if not is_released:
        drop_the_journal()
    before = {name: text for name, text in tree(project.folder).items() if name.endswith(".md")}
    again(project, other)
    assert {name: text for name, text in tree(project.folder).items() if name.endswith(".md")} == before


@pytest.mark.parametrize(
    ("command", "name"), [("rename cups mugs", "mugs"), ("archive cups", "cups"), ("forget cups --yes", "cups")]
)
def test_it_comes_back_once_the_source_has_changed_it(project, other, command, name):
    project.do(*command.split())
    write(other, {"cups.md": THERE})
    again(project, other)
    assert topics(project) == [f"{name}.md"]
    assert "Downstairs" in project.text(f"{name}.md")
    assert project.text("MEMORY.md").count(f"({name}.md)") == 1


def test_a_purge_leaves_one_digest_and_the_topic_stays_out(project, other):
    project.do("forget", "cups", "--purge", "--yes")
    records = json.loads(project.text(".recall/topics.json"))
    assert records["topics"] == {}
    assert "cups" not in json.dumps(records["adopted_files"])
    assert "stays out" in again(project, other)
    assert topics(project) == []
    write(project.folder, {"cups.md": HERE})
    again(project, other)
    assert (topics(project), project.text("cups.md")) == (["cups.md"], HERE)


def test_what_the_source_deleted_or_renamed_stays_and_new_topics_come(project, other):
    (other / "cups.md").rename(other / "mugs.md")
    write(other, {"MEMORY.md": "- [Jars](jars.md)\n", "jars.md": memory("jars", "In the cellar.\n")})
    before = project.text("MEMORY.md")
    again(project, other)
    assert (topics(project), project.text("MEMORY.md")) == (["cups.md", "jars.md"], before + "- [Jars](jars.md)\n")


def test_index_lines_follow_unless_they_were_changed_here(project, other):
    write(other, {"MEMORY.md": "- [Cups](cups.md) — the blue ones\n- The kettle takes 3 litres\n"})
    again(project, other)
    assert project.text("MEMORY.md") == f"{INDEX}- [Cups](cups.md) — the blue ones\n- The kettle takes 3 litres\n"
    write(project.folder, {"MEMORY.md": f"{INDEX}- [Cups](cups.md) — mine\n"})
    write(other, {"MEMORY.md": "- [Cups](cups.md) — theirs\n- The kettle takes 3 litres\n"})
    assert "— theirs" in again(project, other)
    assert project.text("MEMORY.md") == f"{INDEX}- [Cups](cups.md) — mine\n"


def test_records_follow_unless_they_were_changed_here(project, other):
    def there(*command):
        project.do(*command, other / "cups.md", "--memories", other)
        again(project, other)
        return json.loads(project.text(".recall/topics.json"))["topics"]["cups.md"]

    assert there("demote")["demoted"]
    assert "cups.md" not in project.text("MEMORY.md")
    assert "demoted" not in there("promote")
    assert LINE in project.text("MEMORY.md")
    assert there("pin")["pinned"]
    project.do("unpin", "cups")
    assert not there("mute").get("pinned")


@pytest.mark.parametrize(
    ("there", "result", "names"),
    [(CUPS + "\nDry well.\n", CUPS + "\nDry well.\n", 1), (CUPS.replace("Twelve", "Nine"), CUPS, 2)],
)
def test_with_neither_records_nor_a_journal_no_text_is_lost(project, other, there, result, names):
    as_released(project, other)
    drop_the_journal()
    write(other, {"cups.md": there})
    again(project, other)
    assert (project.text("cups.md"), len(topics(project))) == (result, names)
    assert there in map(project.text, topics(project))


def test_another_folders_topic_of_the_same_name_overwrites_nothing(project, other, tmp_path):
    again(project, write(tmp_path / "desk/memory", {"MEMORY.md": LINE, "cups.md": THERE}))
    assert project.text("cups.md") == CUPS
    assert "Downstairs" in project.text("cups-adopted.md")


def test_with_a_full_index_the_topics_come_and_the_lines_wait_for_room(project, old):
    full = INDEX + "- a note\n" * 196
    write(project.folder, {"MEMORY.md": full})
    line = "- [Cups](sub/cups.md) — where they are"
    assert line in project.do("adopt", old, "--dry-run")
    assert line in again(project, old).partition("Adopted into")[2]
    assert "Upstairs" in project.text("sub/cups.md")
    assert project.text("MEMORY.md") == f"{full}- [Tea](tea-adopted.md) — black\n"
    write(project.folder, {"MEMORY.md": INDEX})
    again(project, old)
    assert project.text("MEMORY.md") == f"{INDEX}{line}\n"
