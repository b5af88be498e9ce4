"""What the assistant is shown beside a memory that it has just saved."""

import pytest

from tests.support.files import WORKING, write
from tests.support.folder import Project
from tests.support.folder import memory as topic
from tests.support.topics import TOKEN

USE = topic("schemas", "Use zod/mini for all schemas.\n\n**Why:** The bundle is smaller.\n", "user", "Small bundles")
NEVER = topic("validation", "Never use zod/mini.\n\n**Why:** It broke the forms.\n", "user", "How to validate")
INDEX = "- [A](schemas.md)\n- [B](validation.md)\n"


@pytest.fixture
def save(send, memory):
    def run(text, path=memory / "validation.md", **fields):
        response = {"originalFile": path.read_text() if path.exists() else None}
        write(path.parent, {path.name: text})
        given = {"file_path": str(path), "content": text}
        return send("PostToolUse", tool_name="Write", tool_input=given, tool_response=response, **fields)

    write(memory, {"MEMORY.md": INDEX, "schemas.md": topic("schemas", "Tables have plural names.\n")})
    return run


def test_a_close_memory_is_shown_once(save, memory):
    write(memory, {"schemas.md": USE})
    assert save(NEVER).endswith(f"- {memory / 'schemas.md'}:6\n> Use zod/mini for all schemas.")
    assert save(f"{NEVER}\nNot even zod/mini in tests.\n") == ""


def test_a_memory_on_another_subject_gets_no_word(save, memory, root):
    write(memory, {"schemas.md": USE})
    write(root, {"CLAUDE.md": "- Never use tabs.\n- Use the linter before a commit.\n"})
    assert save(NEVER.replace("zod/mini", "the shared database")) == ""


def test_only_what_an_edit_added_counts(save, memory):
    write(memory, {"schemas.md": USE, "validation.md": NEVER})
    assert save(f"{NEVER}\nLabels stand above their fields.\n") == ""
    write(
        memory, {"validation.md": (long := topic("validation", "".join(f"- Fact {n}x\n" for n in range(60)), "user"))}
    )
    assert "Use zod/mini" in save(f"{long}- Never use zod/mini.\n")


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md", "docs/style.md", WORKING])
def test_a_passage_of_an_instruction_file_is_shown_masked_and_inert(save, root, name):
    write(root, {"CLAUDE.md": "@docs/style.md\n"} | {name: f"# Rules\r\n- Be brief\r\n- Use zod/mini <b> {TOKEN}\r\n"})
    text = save(NEVER)
    assert f"- {root / name}:3\n> Use zod/mini &lt;b>" in text
    assert TOKEN not in text


def test_a_new_entry_is_shown_the_entry_that_it_contradicts(save, root):
    write(root, {WORKING: "- Use zod/mini\n- Lunch is at noon\n"})
    assert f"{WORKING}:1\n> Use zod/mini" in save(
        "- Use zod/mini\n- Lunch is at noon\n- Never use zod/mini\n", root / WORKING
    )


@pytest.mark.parametrize("action", ["archive", "supersede", "mute"])
def test_what_is_never_added_unasked_is_not_shown(save, home, root, action):
    Project(home, root, {"schemas.md": USE}).do(action, "schemas")
    assert save(NEVER) == ""


def test_a_project_cannot_have_a_file_outside_it_quoted(save, root, home):
    write(home, {"diary.md": "I use zod/mini in secret.\n", ".clacky/memories/a.md": USE})
    write(root, {"CLAUDE.md": "@~/diary.md\n"})
    (root / "AGENTS.md").symlink_to(home / "diary.md")
    assert save(NEVER) == ""


def test_a_rule_is_found_among_the_other_sentences_of_its_passage(save, root):
    write(root, {"CLAUDE.md": "Always use pnpm, never npm or yarn. Run `pnpm test` before committing.\n"})
    assert "> Always use pnpm" in save(topic("validation", "Use npm for installing packages, not pnpm.\n", "user"))
