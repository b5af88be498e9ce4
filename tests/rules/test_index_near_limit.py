import json

import pytest

from tests.faults.jobs import run
from tests.support.files import write
from tests.support.stores import check
from tests.support.topics import claude_folder

INDEX = ".claude/memory/MEMORY.md"


@pytest.mark.parametrize(
    ("files", "code", "words"),
    [
        ({INDEX: "- note\n" * 169}, None, ""),
        ({INDEX: "- note\n" * 170}, "index-near-limit", "170 of the 200 lines"),
        ({INDEX: "- note\n" * 200}, "index-near-limit", "(100%)"),
        ({INDEX: "- note\n" * 201}, "index-overflow", "200 lines"),
        ({INDEX: "x" * 21_249}, None, ""),
        ({INDEX: "x" * 21_250}, "index-near-limit", "21,250 of the 25,000 characters"),
        ({INDEX: "<!--\n" + "note\n" * 180 + "-->\n"}, None, ""),
        ({INDEX: ""}, None, ""),
        ({"SOUL.md": "", "USER.md": "x" * 3400}, "index-near-limit", "3,400 of the 4,000 characters"),
    ],
)
def test_a_file_is_near_its_limit_from_85_percent_until_it_overflows(root, files, code, words):
    write(root, files)
    assert [(one.code, words in one.message) for _, one in check(root)] == ([(code, True)] if code else [])


def test_status_shows_what_is_loaded_at_the_start(root, home):
    index = write(claude_folder(home, root), {"MEMORY.md": "- note\n" * 210}) / "MEMORY.md"
    folders = json.loads(run(root, "status --json").stdout)["topic_folders"]
    load = {"path": str(index), "used": 210, "limit": 200, "unit": "lines", "share": 1.05}
    assert [one["loads"] for one in folders if "loads" in one] == [[load]]
    assert "MEMORY.md, loaded at the start: 210 of 200 lines, 10 over █" in run(root, "status").stdout
