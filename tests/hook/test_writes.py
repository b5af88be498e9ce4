"""What is said after a write, and at the start of a session."""

import re

import pytest

from tests.support.files import CONFIG, METADATA, WORKING, A, tree, write
from tests.support.systems import in_shell
from tests.support.topics import TOKEN, claude_folder, topic

TEA = topic("tea", "Green tea")
CONFLICT = "<<<<<<< HEAD\n- Early\n=======\n- Late\n>>>>>>> main\n"


def notes(count):
    return "".join(f"- Note {number}\n" for number in range(count))


def codes(text):
    return re.findall(r"([^/\\]+:\d+): (?:error|warning) ([a-z-]+)", text)


@pytest.fixture
def save(send):
    """Writes a file as Claude Code's tool does."""

    def run(path, text, **fields):
        response = {"originalFile": path.read_text() if path.exists() else None}
        write(path.parent, {path.name: text})
        given = {"file_path": str(path), "content": "not what is on the disk"}
        return send("PostToolUse", tool_name="Write", tool_input=given, tool_response=response, **fields)

    return run


def test_a_new_topic_gets_its_own_faults_with_what_to_do(save, memory):
    write(memory, {"MEMORY.md": "- [Gone](gone.md)\n", "other.md": "No header"})
    text = save(memory / "tea.md", f"{TEA}{TOKEN}\n")
    assert codes(text) == [("tea.md:7", "secret"), ("tea.md:1", "not-in-index")]
    assert "Add its line" in text
    assert TOKEN not in text


def test_faults_that_were_there_are_not_reported_wherever_they_move(save, memory):
    write(memory, {"MEMORY.md": "- [Gone](gone.md)\n- [Tea](tea.md)\n", "tea.md": TEA, "stray.md": TEA})
    assert save(memory / "MEMORY.md", "# Index\n\n- [Gone](gone.md), edited\n- [Tea](tea.md)\n") == ""
    text = save(memory / "MEMORY.md", "- [Gone](gone.md)\n- [Tea](lost.md)\n")
    assert codes(text) == [("MEMORY.md:2", "broken-link"), ("tea.md:1", "not-in-index")]


def test_a_fault_is_told_once_and_again_if_it_comes_back(send, memory):
    def after(text):
        write(memory, {"MEMORY.md": text})
        return codes(send("AfterTool", tool_name="write_file", tool_input={"file_path": str(memory / "MEMORY.md")}))

    assert [len(after(text)) for text in ("[a](a.md)", "[a](a.md) b", "b", "[a](a.md)")] == [1, 0, 0, 1]


def test_an_index_past_its_limit_is_reported_only_as_it_grows(save, memory):
    found = [[code for _, code in codes(save(memory / "MEMORY.md", notes(count)))] for count in (9, 210, 205, 220)]
    assert found == [[], ["index-overflow"], [], ["index-overflow"]]


def test_no_id_is_asked_for(save, root):
    write(root, {WORKING: f"- One ^{A}\n"})
    assert save(root / WORKING, f"- One ^{A}\n- Two\n") == ""
    text = save(root / WORKING, f"- One ^{A}\n- Two ^{A}\n- Three ^tr12\n")
    assert {code for _, code in codes(text)} == {"duplicate-id", "malformed-id"}
    assert text.count("Never make up an ID") == len(codes(text))
    assert "new ID" not in text


EDITS = {
    "edit": {"file_path": ".claude/memory/MEMORY.md", "old_string": "- Plain", "new_string": "- [New](new.md)"},
    "patch": {
        "command": "*** Begin Patch\n*** Add File: a.py\n+x\n*** Update File: .claude/memory/MEMORY.md\n@@\n"
        " - [Gone](gone.md)\n-- Plain\n+- [New](new.md)\n*** End Patch\n"
    },
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("given", EDITS.values(), ids=EDITS)
def test_without_the_old_text_an_edit_or_a_patch_is_undone(send, root, given, end):
    before = tree(write(root, {".claude/memory/MEMORY.md": f"- [Gone](gone.md){end}- [New](new.md){end}"}))
    assert codes(send("PostToolUse", tool_input=given)) == [("MEMORY.md:2", "broken-link")]
    assert tree(root) == before


def test_other_files_and_reads_get_nothing(save, send, root, memory):
    write(root, {WORKING: "- One\n", CONFIG: 'exclude = ["registers/private.md"]\n'})
    for name in "README.md", "memory.py", "docs/memory.md", "memory/registers/private.md":
        assert save(root / name, f"- {TOKEN}\n") == ""
    write(memory, {"tea.md": TOKEN})
    assert send("PostToolUse", tool_name="Read", tool_input={"file_path": str(memory / "tea.md")}) == ""
    assert codes(save(root / METADATA, "{")) == [("metadata.json:1", "invalid-metadata")]


def test_a_memory_folder_is_known_by_its_real_path_too(save, memory, home):
    memory.parent.mkdir(parents=True)
    memory.symlink_to(write(home / "dotfiles", {"MEMORY.md": "- [Tea](tea.md)\n"}))
    assert codes(save(home / "dotfiles/tea.md", f"{TEA}{TOKEN}")) == [("tea.md:7", "secret")]


def test_a_topic_without_triggers_is_asked_for_them_once(save, memory, root):
    write(memory, {"MEMORY.md": "".join(f"- [{name}]({name}.md)\n" for name in "abc")})
    rule = "---\nname: a\ndescription: Never deploy on Friday\nmetadata:\n  type: feedback\n---\nWait for Monday.\n"
    asked = save(memory / "a.md", rule)
    assert asked.startswith("a.md: this memory has no `triggers`")
    assert save(memory / "a.md", f"{rule}Or Tuesday.\n") == ""
    assert save(memory / "a.md", rule, session_id="two") == asked
    assert "`triggers`" not in save(
        memory / "b.md", rule.replace("  type", "  triggers: [ship]\n  type").replace(": a", ": b")
    )
    assert "`triggers`" not in save(memory / "c.md", rule.replace("feedback", "user").replace(": a", ": c"))
    assert save(root / ".serena/memories/lunch.md", "# Lunch\n\nAt noon.\n") == ""


def test_the_start_is_silent_unless_memory_is_being_lost(send, root, home, memory):
    write(memory, {"MEMORY.md": f"- [Gone](gone.md)\n{notes(199)}", "stray.md": "No header"})
    write(home, {".clacky/memories/tea.md": CONFLICT})
    write(root, {".claude/settings.json": '{"autoMemoryEnabled": false}'})
    assert send("SessionStart", source="startup") == ""
    write(root, {".claude/settings.json": '{"autoMemoryDirectory": "~/elsewhere"}'})
    assert send("SessionStart", source="startup") == ""
    write(memory, {"MEMORY.md": notes(201), "stray.md": CONFLICT * 2})
    assert send("SessionStart", source="startup") == (
        f"recall: {memory / 'MEMORY.md'} is not loaded from line 201 on; "
        f"{memory / 'stray.md'} has a git merge conflict at line 1. Run `recall check`."
    )
    assert send("SessionStart", source="compact") == ""


def test_the_start_says_where_a_loss_ends_if_only_the_middle_is_dropped(send, root):
    write(root, {"SOUL.md": "Be kind.\n", "MEMORY.md": "".join(f"{number:<99}\n" for number in range(300))})
    assert f"{root / 'MEMORY.md'} is not loaded from line 150 to line 250." in send("SessionStart", source="startup")


def test_the_start_names_a_folder_that_was_left_behind_when_the_project_moved(send, root, home, tmp_path):
    old = write(claude_folder(home, tmp_path / "old/project"), {"tea.md": topic("tea", "Tea", "See `src/pot.py`.\n")})
    write(root, {"src/pot.py": ""})
    assert f"recall adopt {in_shell(old)}" in send("SessionStart", source="startup")
    assert send("SessionStart", source="startup", host="codex") == ""
