import json

import pytest
from lsprotocol import types as t

from tests.faults.jobs import run
from tests.support.files import read, tree, write
from tests.support.markers import expect

MEMORIES = ".serena/memories"
GLOBAL = ".serena/memories/global"
USERS = ".serena/serena_config.yml"


def found(start):
    return {hit["text"] for hit in json.loads(run(start, "search plums --json").stdout)["hits"]}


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


@pytest.mark.parametrize("is_moved", [False, True])
def test_its_project_is_the_nearest_folder_with_its_settings(root, home, is_moved):
    write(root, {"shop/.serena/project.yml": "", "shop/src/a.py": "", "docs/a.txt": ""})
    write(home, {USERS: f"project_serena_folder_location: {home}/$projectFolderName"} if is_moved else {})
    for project in root, root / "shop":
        write(home / project.name if is_moved else project / ".serena", {"memories/a.md": f"Plums of {project.name}"})
    assert (found(root / "shop/src"), found(root / "docs")) == ({"Plums of shop"}, {"Plums of project"})


def test_a_checkout_inside_its_project_is_a_project_of_its_own(root):
    write(root, {".serena/project.yml": "", f"{MEMORIES}/a.md": "Plums", "vendor/.git": ""})
    assert found(root / "vendor") == set()


@pytest.mark.parametrize("pattern", [".*secret.*", "(global|x)/a/secret", "global/a/.*"])
@pytest.mark.parametrize("file", [USERS, "shop/.serena/project.yml", "shop/.serena/project.local.yml"])
def test_any_pattern_can_hide_a_global_memory(root, home, pattern, file):
    write(home / GLOBAL, {"a/secret.md": "Hidden plums", "b.md": "Plums"})
    write(root, {"shop/.serena/project.yml": ""})
    write(home if file == USERS else root, {file: f"ignored_memory_patterns: ['{pattern}', 'b']"})
    assert found(root / "shop") == {"Plums"}
    assert ("Hidden plums" in found(root)) == (file != USERS)


@pytest.mark.parametrize(
    "value",
    ["['(', 'a{99999999999}', '(?a)(?u)', 1, [a], !!binary YQ==]", f"['{'(' * 5000}']", "a", "!!bool a", "[", "{a: 1}"],
    ids=lambda value: value[:10],
)
def test_what_is_no_pattern_is_passed_over(root, home, value):
    write(root, {".serena/project.yml": f"ignored_memory_patterns: {value}\nread_only_memory_patterns: {value}"})
    write(root / MEMORIES, {"a.md": "Plums"})
    write(home / GLOBAL, {"b.md": "More plums"})
    assert found(root) == {"Plums", "More plums"}
    assert run(root, "archive a --yes").exit_code == 0


@pytest.fixture(params=["project", "global by the project", "global by the user"])
def guarded(request, root, home):
    """A folder in which the memories under `rules/` are read-only."""
    folder, prefix = (root / MEMORIES, "") if request.param == "project" else (home / GLOBAL, "global/")
    settings = home / USERS if request.param.endswith("user") else root / ".serena/project.yml"
    write(settings.parent, {settings.name: f"read_only_memory_patterns: ['{prefix}rules/.*']"})
    text = "[Pears](../pears.md) and [figs](Figs.md)\n"
    return write(
        folder,
        {"rules/plums.md": text, "rules/figs.md": "Figs\n", "nuts.md": "Nuts\n", "pears.md": "[Nuts](Nuts.md)\n"},
    )


@pytest.mark.parametrize(
    "command",
    [
        "remember 'Apples are green' --to {}/rules/plums.md",
        "remember 'Apples are green' --to {}/rules/apples.md",
        "rename {}/rules/plums.md prunes",
        "rename {}/pears.md rules/pears",
        "rename {}/pears.md quinces",
        "archive {}/rules/plums.md",
        "forget {}/rules/plums.md",
        "forget {}/rules/plums.md --purge",
    ],
)
def test_no_command_changes_a_read_only_memory(root, guarded, command):
    before, result = tree(guarded), run(root, f"{command.format(guarded.as_posix())} --yes")
    assert (result.exit_code, tree(guarded)) == (2, before)
    assert "is read-only by the settings of Serena" in result.stderr


def test_fix_leaves_a_read_only_memory_out_and_mends_the_others(root, guarded):
    before, result = tree(guarded), run(root, "check --fix --yes")
    assert "plums.md: it is read-only by the settings of Serena" in result.stdout
    assert [name for name, content in tree(guarded).items() if content != before[name]] == ["pears.md"]


@pytest.mark.parametrize("setting", ["edit_global_memories: false", "ignored_memory_patterns: [global/new]"])
def test_its_other_settings_that_forbid_a_write_count_too(root, home, setting):
    folder = write(home, {USERS: setting, f"{GLOBAL}/a.md": "Plums"}) / GLOBAL
    assert "is read-only" in run(root, f"remember Apples --to {folder.as_posix()}/new.md").stderr
    assert list(tree(folder)) == ["a.md"]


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
