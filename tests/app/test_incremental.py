"""What a keystroke reuses must not show: the findings are those of a first look at the same text."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_ls.app.check.checker import Checker
from recall_ls.app.workspace.workspace import Look, Workspace
from recall_ls.core.markdown import document
from tests.support.files import WORKING, A, write
from tests.support.markdown import block_lines
from tests.support.topics import topic

CLAUDE, SERENA = ".claude/agent-memory/helper", ".serena/memories"
FILES = {
    WORKING: f"- One ^{A}\n- Two\n",
    "memory/registers/people.md": "- Two\n",
    f"{CLAUDE}/MEMORY.md": "- [A](a.md)\n",
    f"{CLAUDE}/a.md": topic("a", "The first topic", "Words.\n"),
    f"{CLAUDE}/b.md": topic("b", "The second topic", "See [[c]].\n"),
    f"{CLAUDE}/c.md": topic("c", "The third topic", "Words.\n"),
    f"{SERENA}/a.md": "See mem:b\n",
    f"{SERENA}/b.md": "Words.\n",
}
LINES = [
    *["- [A](a.md)", "- [B](b.md) and gone.md", "- [B](B.md)", "[[b]]", "- [[gone]]", "[x]: gone.md", "see c.md"],
    *["`[[gone]]", "[[gone]]`", "mem:gone", "`mem:b`", "---", "name: gone", "<<<<<<< ours", ">>>>>>> theirs"],
    *[f"- One ^{A}", "- Two", "# [superseded]", "password: " + "Zq8vX2mKp9Lw", "- more\n" * 200],
]
edits = st.tuples(
    st.floats(0, 1), st.integers(0, 2), st.lists(st.one_of(st.sampled_from(LINES), block_lines), max_size=8)
)


def findings(workspace, checker, location, look):
    collection = workspace.collection(location, look)
    checker.update(collection)
    found = checker.all_files(collection)
    return {path: [(one.code, one.span, one.message) for one in some] for path, some in found.items()}


@pytest.mark.parametrize("name", [WORKING, f"{CLAUDE}/MEMORY.md", f"{CLAUDE}/a.md", f"{SERENA}/a.md"])
@settings(max_examples=max(40, settings.default.max_examples // 10))
@given(st.lists(edits, min_size=2, max_size=6))
def test_findings_after_edits_equal_those_of_a_first_look(tmp_path_factory, name, steps):
    root = write(tmp_path_factory.mktemp("project").resolve(), FILES)
    path, lines = root / name, FILES[name].splitlines()
    typed_in = Workspace()
    checker, location = Checker(typed_in), typed_in.discovery().owner(path)
    findings(typed_in, checker, location, Look.EVERYTHING)
    for place, length, new in steps:
        start = int(place * len(lines))
        lines[start : start + length] = new
        text, fresh = "\n".join([*lines, ""]), Workspace()
        typed_in.put_buffer(path, path, text)
        fresh.put_buffer(path, path, text)
        with patch.object(document, "CHUNK_LINES", 2):
            found = findings(typed_in, checker, location, Look.NOTHING)
        assert found == findings(fresh, Checker(fresh), location, Look.EVERYTHING)
