import json

from lsprotocol import types as t

from tests.faults.jobs import run
from tests.support.files import read, write
from tests.support.markers import expect

MEMORIES = ".serena/memories"


def test_references_are_checked_and_nothing_is_asked_of_headers(root, home):
    write(home, {".serena/memories/global/style.md": "See `mem:core` of each project.\n"})
    expect(
        root,
        f"""
        === {MEMORIES}/core.md
        # Core
        See `mem:auth/login`, mem:auth/login.md, mem:v1.2 and `mem:global/style`. [[Not a link here]]
        Not jdbc:h2:mem:testdb, mem:512m, `mem:auth/*` or `mem:<name>`.
        `mem:auth/logout` << broken-link
        `mem:global/gone` << broken-link:information
        ```
        mem:example
        ```
        === {MEMORIES}/auth/login.md
        ---
        Back to `mem:core`.
        === {MEMORIES}/v1.2.md
        === {MEMORIES}/memory_maintenance.md
        Write `mem:frontend/core`.
        """,
    )


def test_memories_are_recalled_unless_serena_is_told_to_ignore_them(root):
    write(root, {".serena/project.yml": 'ignored_memory_patterns: ["old/.*", "("]'})
    write(root / MEMORIES, {"build/suggested_commands.md": "Run `make plums`.\n", "old/plums.md": "Old plums.\n"})
    assert [hit["text"] for hit in json.loads(run(root, "search plums --json").stdout)["hits"]] == ["Run `make plums`."]
    assert "make plums" in run(root, "topic 'suggested commands'").stdout


def test_a_folder_that_the_users_settings_moved_is_found(root, home):
    write(home, {".serena/serena_config.yml": f"project_serena_folder_location: {home}/data/$projectFolderName"})
    write(home / "data" / root.name, {"memories/a.md": "Plums.\n"})
    assert "Plums." in run(root, "search plums").stdout


def test_fix_mends_a_reference_with_one_candidate(root):
    write(root / MEMORIES, {"core.md": "`mem:login`\n", "auth/login.md": ""})
    run(root, "check --fix --yes")
    assert read(root / MEMORIES, "core.md") == "`mem:auth/login`\n"


async def test_a_reference_is_completed_and_leads_to_its_file(start_editor, root):
    write(root / MEMORIES, {"core.md": "`mem:auth/login` `mem:`\n", "auth/login.md": "# Logging in\n"})
    editor = await start_editor()
    editor.open(f"{MEMORIES}/core.md")
    document = editor.identifier(f"{MEMORIES}/core.md")
    [target] = await editor.client.text_document_definition_async(t.DefinitionParams(document, t.Position(0, 2)))
    [item] = await editor.client.text_document_completion_async(t.CompletionParams(document, t.Position(0, 22)))
    assert target.uri == editor.uri(f"{MEMORIES}/auth/login.md")
    assert (item.text_edit.new_text, item.text_edit.range.start.character, item.detail) == (
        "auth/login",
        22,
        "Logging in",
    )
