import json
import re
from pathlib import Path

import pytest

from recall_ls.core.hosts import qwen_code
from tests.core.topics.folders import check, fixed, placed
from tests.faults.jobs import run
from tests.support.files import tree, write


def header(fields):
    return f"---\nname: tea\n{fields}\n---\nGreen.\n"


@pytest.mark.parametrize(
    "fields", ["type: user", "type:user", "type: user\ndescription: a: b #4", "metadata:\n  type: user\ntype: user"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_its_patterns_read_is_no_finding(fields, line_end):
    assert check(header(fields).replace("\n", line_end), qwen_code.HOST) == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (header("metadata:\n  type: user"), "missing-field"),
        (header("Type: user"), "missing-field"),
        (header("description: a: b"), "missing-field"),
        ("Green.\n", "missing-field"),
        (header('type: "user"'), "host-ignores-header"),
        (header("type: User"), "host-ignores-header"),
        (header("type : user"), "host-ignores-header"),
        (header("type: user # why"), "host-ignores-header"),
        ("\n" + header("type: user"), "host-ignores-header"),
    ],
)
def test_a_file_that_it_drops_is_reported_and_mended(text, code):
    (finding,) = check(text, qwen_code.HOST)
    assert (finding.code, "drops the whole file" in finding.message) == (code, True)
    assert check(fixed(text, finding), qwen_code.HOST) == []


def test_an_unknown_type_a_bom_and_a_long_body():
    assert placed(check(header("type: recipe"), qwen_code.HOST)) == [("host-ignores-header", 3)]
    assert placed(check(header("type: user"), qwen_code.HOST, "utf-8-sig")) == [("host-ignores-header", 1)]
    assert placed(check(header("type: user") + "x" * 1200, qwen_code.HOST)) == [("long-topic", 1)]


def test_its_folders_are_found_and_its_index_is_never_written(root, home):
    own = home / ".qwen/projects" / re.sub("[^A-Za-z0-9]", "-", str(root)) / "memory"
    files = {"MEMORY.md": "- [Gone](teas.md)\n", "pinned/tea.md": header("metadata:\n  type: user")}
    folders = [write(folder, files) for folder in (own, home / ".qwen/memories", root / ".qwen/team-memory")]
    assert run(root, "check --fix --yes").exit_code == 0
    for folder in folders:
        assert tree(folder) == {
            "MEMORY.md": b"- [Gone](teas.md)\n",
            "pinned/tea.md": header("metadata:\n  type: user\ntype: user").encode(),
        }
    assert run(root, "status").stdout.count("Qwen Code") == 3
    assert "Green." in run(root, "topic tea").stdout


SETTINGS = ".qwen/settings.json"


def moving_to(folder):
    return json.dumps({"advanced": {"runtimeOutputDir": folder}})


def fill(base, root):
    """Gives the two files that Qwen Code would then have."""
    folders = base / "projects" / re.sub("[^A-Za-z0-9]", "-", str(root)) / "memory", base / "memories"
    return {write(folder, {"tea.md": f"Green, in {folder}\n"}) / "tea.md" for folder in folders}


def found(start):
    return {Path(hit["path"]) for hit in json.loads(run(start, "search green --json").stdout)["hits"]}


@pytest.mark.parametrize(
    "value", ["~/out", "~\\out", "{home}/out", "$PLACE/out", "${{PLACE}}/out", "out", "./a/../out"]
)
def test_the_users_settings_move_its_folders(root, home, monkeypatch, value):
    monkeypatch.setenv("PLACE", str(home))
    write(root, {"src/a.py": ""})
    write(home, {SETTINGS: f'\ufeff// "Mine\n{{"url": "a://b/*", /* "\n */ {moving_to(value.format(home=home))[1:]}'})
    files = fill((root if value[0] in "o." else home) / "out", root)
    fill(home / ".qwen", root)
    assert found(root) == found(root / "src") == files
    for file in files:
        assert "Qwen Code drops the whole file" in run(home, f"check {file.as_posix()}").stdout


def test_the_strongest_variable_or_setting_counts(root, home, monkeypatch):
    monkeypatch.setenv("QWEN_HOME", str(home / "qwen"))
    monkeypatch.setenv("QWEN_CODE_SYSTEM_SETTINGS_PATH", str(home / "etc/settings.json"))
    files = fill(home / "qwen", root)
    assert found(root) == files
    settings = (
        home / "etc/system-defaults.json",
        home / "qwen/settings.json",
        root / SETTINGS,
        home / "etc/settings.json",
    )
    for number, stronger in enumerate([*settings, "QWEN_RUNTIME_DIR", "QWEN_CODE_MEMORY_BASE_DIR"]):
        files = fill(base := root / f"out{number}", root)
        if isinstance(stronger, str):
            monkeypatch.setenv(stronger, str(base))
        else:
            write(stronger.parent, {stronger.name: moving_to(str(base))})
        assert found(root) == files, stronger


@pytest.mark.parametrize("value", ["~/out", "../out", "$PLACE/out", "linked", "holder"])
def test_a_projects_settings_lead_to_nothing_outside_it(root, home, monkeypatch, value):
    monkeypatch.setenv("PLACE", str(home))
    outside, usual = fill(home / "out", root) | fill(root.parent / "out", root), fill(home / ".qwen", root)
    write(root, {SETTINGS: moving_to(value), "holder/a.txt": ""})
    if value.isalpha():
        (root / "linked").symlink_to(home / "out")
        (root / "holder/memories").symlink_to(home / "out/memories")
    assert found(root) == usual
    assert "moves Qwen Code's memory out of the project" in run(root, "status").output
    monkeypatch.setenv("QWEN_RUNTIME_DIR", str(home / "out"))
    assert found(root) == {file for file in outside if file.is_relative_to(home / "out")}
    assert "out of the project" not in run(root, "status").output


@pytest.mark.parametrize(
    "settings",
    [
        *map(moving_to, ["", None, 1, "a\0", "\ud800"]),
        '["runtimeOutputDir"]',
        '"runtimeOutputDir',
        "[" * 9999 + "runtimeOutputDir",
    ],
    ids=range(8),
)
def test_a_setting_that_names_no_folder_moves_nothing(root, home, settings):
    write(root, {SETTINGS: settings})
    files = fill(home / ".qwen", root)
    assert found(root) == files
