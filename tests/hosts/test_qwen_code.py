import re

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
