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
    write(project.folder, {"MEMORY.md": INDEX + "- a note\n" * 196})
    assert "is full" in project.refuses("adopt", old, "--yes")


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
