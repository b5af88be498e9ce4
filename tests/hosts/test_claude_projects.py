import json
import shutil
import time

import pytest

from tests.faults.jobs import run
from tests.support.files import write
from tests.support.systems import WINDOWS, in_shell, needs_long_paths
from tests.support.topics import claude_folder, topic

shows_renames = pytest.mark.skipif(WINDOWS, reason="on Windows, no time of a folder shows that it was renamed")


def remember(home, project, body="Keep pears cool.\n", *, transcript=False):
    project.mkdir(parents=True, exist_ok=True)
    folder = write(claude_folder(home, project), {"a.md": topic("a", "Fruit", body), "MEMORY.md": "- [a](a.md)\n"})
    if transcript:
        write(folder.parent, {"s.jsonl": '{"type":"summary"}\n' + json.dumps({"cwd": str(project / "src")}) + "\n"})
    return folder


def listed(home):
    return {row["path"]: row for row in json.loads(run(home, "projects --json").stdout)["projects"]}


def notes(project):
    return json.loads(run(project, "status --json").stdout)["notes"]


@pytest.mark.parametrize(
    "name", ["a-b/c.d_e f", ".hidden/茶😀", pytest.param("/".join(["long" * 20] * 3), marks=needs_long_paths)]
)
def test_a_project_is_found_from_its_lossy_key(home, tmp_path, name):
    project = tmp_path.resolve() / name
    (tmp_path / "a/b").mkdir(parents=True)
    folder = str(remember(home, project))
    assert (listed(home)[folder]["project"], listed(home)[folder]["project_exists"]) == (str(project), True)
    project.rmdir()
    assert (listed(home)[folder]["project"], listed(home)[folder]["project_exists"]) == (None, False)


def test_projects_lists_size_and_findings(home, tmp_path):
    assert "No project" in run(home, "projects").stderr
    (tmp_path / "my-app").mkdir()
    here, gone = (remember(home, tmp_path / name, transcript=True) for name in ("my_app", "gone"))
    (tmp_path / "gone").rmdir()
    named = write(home / ".claude/projects/work/memory", {"b.md": topic("b", "Tea")})
    rows = listed(home)
    assert [(rows[str(one)]["project"], rows[str(one)]["project_exists"]) for one in (here, gone, named)] == [
        (str(tmp_path / "my_app"), True),
        (str(tmp_path / "gone"), False),
        (None, None),
    ]
    row = rows[str(named)]
    assert (row["files"], row["bytes"], row["findings"]["warning"]) == (1, len(topic("b", "Tea")), 1)
    text = run(home, "projects").stdout
    assert f"{tmp_path / 'gone'}  [gone]" in text
    assert "1 topic, 0.0 kB; 1 warning" in text


def test_search_covers_other_projects_when_asked(home, root, tmp_path):
    folders = remember(home, root), remember(home, tmp_path / "other", "Pears bruise.\n")
    for flag, count in ("", 1), ("--all-projects", 2):
        hits = json.loads(run(root, f"search pears --json {flag}").stdout)["hits"]
        assert sorted(hit["path"] for hit in hits) == sorted(str(one / "a.md") for one in folders[:count])


@pytest.mark.parametrize("transcript", [False, True])
@pytest.mark.parametrize(
    "new", ["elsewhere/shop", pytest.param("code/store", marks=shows_renames)], ids=["moved", "renamed"]
)
def test_stranded_memory_is_named_until_it_is_adopted(home, tmp_path, new, transcript):
    folder, project = remember(home, tmp_path / "code/shop", transcript=transcript), tmp_path / new
    project.parent.mkdir(exist_ok=True)
    time.sleep(0.03)  # A file system's clock ticks in steps.
    (tmp_path / "code/shop").rename(project)
    (note,) = notes(project)
    assert f"`recall adopt {in_shell(folder)}`" in note
    assert note in run(project, "check").stderr
    own = shutil.copytree(folder, claude_folder(home, project))
    write(own, {"MEMORY.md": "- mine\n- [a](a.md)\n"})
    assert notes(project) == []
    (own / "a.md").unlink()
    assert note in run(project, "check").stderr
    assert run(project, ["adopt", str(folder), "--yes"]).exit_code == 0
    (own / "a.md").unlink()
    assert notes(project) == []


@pytest.mark.parametrize(
    ("files", "is_named"),
    [
        ({"README.md": ""}, False),
        ({"src/cart.py": ""}, True),
        ({".git/config": '[remote "origin"]\n\turl = git@example.com:me/my-shop.git\n'}, True),
    ],
)
def test_a_neighbour_that_is_gone_is_named_only_with_evidence(home, tmp_path, files, is_named):
    remember(home, tmp_path / "my-shop", "Prices are in src/cart.py.\n")
    project = write(tmp_path / "shop", files)
    assert notes(project) == []
    (tmp_path / "my-shop").rmdir()
    assert bool(notes(project)) == is_named


def test_a_namesake_that_exists_or_has_other_files_is_not_named(home, tmp_path):
    remember(home, tmp_path / "one/api", " ".join(f"src/{name}.go" for name in "abcde"))
    remember(home, tmp_path / "two/api")
    (tmp_path / "one/api").rmdir()
    assert notes(write(tmp_path / "three/api", {"main.py": ""})) == []
