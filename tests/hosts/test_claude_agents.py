import json

from tests.faults.jobs import run
from tests.support.files import write
from tests.support.markers import expect
from tests.support.topics import topic


def test_each_of_the_three_places_is_found_named_and_recalled(root, home):
    places = {
        home / ".claude/agent-memory/planner": "plums",
        root / ".claude/agent-memory/reviewer": "quinces",
        root / ".claude/agent-memory-local/reviewer": "medlars",
    }
    for folder, fruit in places.items():
        write(folder, {"MEMORY.md": "[a](a.md)", "a.md": topic(fruit, f"Storing {fruit}", f"Keep {fruit} cool.\n")})
    (root / "src").mkdir()
    listed = json.loads(run(root / "src", "status --json").stdout)["topic_folders"]
    assert [(one["path"], one["name"]) for one in listed if "name" in one] == [(str(f), f.name) for f in places]
    assert "Claude Code's subagent (planner)" in run(root, "status").stdout
    for fruit in places.values():
        assert f"Keep {fruit} cool." in run(root, f"topic 'storing {fruit}'").stdout


def test_each_has_its_own_index_of_which_nothing_is_removed(root):
    filler = "\n        ".join(["- a fact"] * 199)
    expect(
        root,
        f"""
        === .claude/agent-memory/a/MEMORY.md
        <!-- counts -->
        {filler}
        - [b](b.md) << index-overflow broken-link
        === .claude/agent-memory/b/b.md
        --- << not-in-index
        name: b
        description: Bees
        ---
        """,
    )
