"""What the hook and the MCP tools give a model, and what they say of it."""

import json
import subprocess

import pytest

from tests.support.files import ARCHIVE, CONFIG, WORKING, A, record, write, write_records, write_settings
from tests.support.folder import INDEX, Project, memory
from tests.support.program import PROGRAM
from tests.support.topics import claude_folder, commit, git, make_repository
from tests.support.wire import Mcp

PROMPT = "kiln firing schedule"
FACT = "cone six"
OLD = "cone ten"


def kiln(fact=FACT, description="The kiln firing schedule"):
    return memory("kiln", f"The kiln firing schedule ends at {fact}.\n", description=description)


def start_line(root):
    event = json.dumps({"hook_event_name": "SessionStart", "source": "startup"})
    return subprocess.run([*PROGRAM, "hook"], input=event, cwd=root, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def worktree(root, tmp_path):
    make_repository(root)
    commit(root, {".claude/memory/kiln.md": kiln(OLD)})
    git(root, "worktree", "add", tmp_path / "branch")
    return tmp_path / "branch"


def test_what_git_tracks_is_marked(root, sent):
    make_repository(root)
    write(root, {".claude/memory/kiln.md": kiln()})
    assert sent(PROMPT).all_have(FACT)
    assert sent(PROMPT).with_text("repository") == []
    git(root, "add", ".claude")
    answers = sent(PROMPT)
    assert answers.all_have("from the repository")
    assert answers.with_text('"origin": "repository"') == ["recall_topic", "recall_search"]


@pytest.mark.parametrize(
    "client", ["claude-code", "codex-mcp-client", "gemini-cli-mcp-client", "qwen-cli-mcp-client-r"]
)
def test_a_known_client_does_not_get_the_memory_of_another_host(home, sent, client):
    write(home, {".clacky/memories/kiln.md": kiln()})
    assert sent(PROMPT, client=client).with_text(FACT) == []


def test_an_unknown_client_gets_every_folder_unless_the_flag_says_who_it_is(home, sent):
    write(home, {".clacky/memories/kiln.md": kiln()})
    assert sent(PROMPT, client="clacky").with_text(FACT) == ["recall_topic", "recall_search"]
    assert sent(PROMPT, "--host", "claude-code", client="clacky").with_text(FACT) == []


def test_a_known_client_cannot_pass_for_another_and_is_not_told_of_its_faults(project, home):
    write(project.folder, {"kiln.md": kiln()})
    write(home, {".clacky/memories/zebra.md": "No header.\n"})
    write(project.root, {".claude/memory/MEMORY.md": "- [Gone](gone.md)\n"})
    with Mcp(PROGRAM, cwd=project.root) as server:
        server.start("codex-mcp-client")
        hooked = server.call("recall_hook", hook_event_name="UserPromptSubmit", prompt=PROMPT, host="claude-code")
        findings = server.call("recall_check")["structuredContent"]["findings"]
    assert hooked["content"][0]["text"] == ""
    assert [one["path"] for one in findings] == [str(project.root / ".claude/memory/MEMORY.md")]


@pytest.mark.parametrize("how", ["archive", "supersede", "itself", "index", "switched off"])
def test_the_tools_withhold_what_the_hook_does(project, sent, how):
    write(project.folder, {"kiln.md": kiln()})
    assert sent(PROMPT).all_have(FACT)
    if how == "itself":
        write(project.folder, {"kiln.md": kiln(description="Superseded: the kiln firing schedule")})
    elif how == "index":
        write(project.folder, {"MEMORY.md": f"{INDEX}- [Kiln](kiln.md) — superseded by the new one\n"})
    elif how == "switched off":
        write(project.root, {".claude/settings.json": '{"autoMemoryEnabled": false}'})
    else:
        project.do(how, "kiln")
    assert sent(PROMPT).with_text(FACT) == []


def test_retired_entries_are_withheld_and_take_no_place_among_the_hits(root, sent):
    retired = "".join(f"- [superseded] The kiln firing schedule {number} ends at {OLD}\n" for number in range(12))
    live = f"- Of many other things, there is also a kiln firing schedule that ends at {FACT}\n"
    write(root, {"memory/registers/kiln.md": f"{retired}- kiln firing schedule: {OLD} ^{A}\n{live}"})
    write(root, {ARCHIVE: f"- The kiln firing schedule ends at {OLD}\n", WORKING: "- Tea\n"})
    write_records(root, **{A: record(status="superseded")})
    answers = sent(PROMPT)
    assert answers.with_text(OLD) == []
    assert FACT in answers["recall_search"]


@pytest.mark.parametrize("pattern", ["kiln.md", ".claude/memory/kiln.md", "/.claude/memory/"])
def test_the_main_checkouts_settings_hold_in_a_worktree(root, worktree, sent, pattern):
    assert sent(PROMPT, cwd=worktree).all_have(OLD)
    write(root, {CONFIG: f'exclude = ["{pattern}"]'})
    assert sent(PROMPT, cwd=worktree).with_text(OLD) == []
    write(worktree, {CONFIG: f'exclude = ["!{pattern}"]'})
    assert sent(PROMPT, cwd=worktree).with_text(OLD) == []


def test_memory_that_the_main_checkout_turns_off_is_off_in_a_worktree(root, home, worktree, sent):
    write(claude_folder(home, root), {"kiln.md": kiln()})
    write(root, {".claude/settings.local.json": '{"autoMemoryEnabled": false}'})
    assert sent(PROMPT, cwd=worktree).with_text(FACT) == []


@pytest.mark.parametrize("inner", [{WORKING: "- Tea\n"}, {CONFIG: "budget = 9"}])
def test_a_subfolder_does_not_shed_the_projects_exclusions(project, sent, inner):
    write(project.folder, {"kiln.md": kiln()})
    write(project.root, {CONFIG: 'exclude = ["kiln.md"]'})
    assert sent(PROMPT, cwd=write(project.root / "package", inner)).with_text(FACT) == []


def test_an_exclusion_holds_when_the_hosts_folder_is_a_link_to_the_projects(root, home, sent):
    write(root, {".claude/memory/kiln.md": kiln(), CONFIG: 'exclude = [".claude/memory/kiln.md"]'})
    claude_folder(home, root).parent.mkdir(parents=True)
    claude_folder(home, root).symlink_to(root / ".claude/memory")
    assert sent(PROMPT).with_text(FACT) == []


def test_the_users_own_exclusions_hold_beside_the_projects(project, sent):
    write(project.folder, {"kiln.md": kiln()})
    write(project.root, {CONFIG: 'exclude = ["other.md"]'})
    write_settings('exclude = ["kiln.md"]')
    assert sent(PROMPT).with_text(FACT) == []


def test_the_hosts_own_version_of_a_topic_wins(project, home, worktree, sent):
    write(project.folder, {"kiln.md": kiln()})
    write(claude_folder(home, worktree), {"kiln.md": kiln(f"{OLD} or so")})
    for checkout in project.root, worktree:
        answers = sent(PROMPT, cwd=checkout)
        assert answers.all_have(FACT)
        assert answers.with_text(OLD) == []
    assert str(project.root / ".claude/memory/kiln.md") in project.run("status").stderr


@pytest.mark.parametrize(
    "command", ["archive kiln", "supersede kiln", "forget kiln --yes", "forget kiln --purge --yes", "rename kiln oven"]
)
def test_a_copy_is_named_and_does_not_stand_in_for_what_was_retired(project, home, worktree, sent, command):
    write(project.folder, {"kiln.md": kiln()})
    keyed = write(claude_folder(home, worktree), {"kiln.md": kiln(OLD)})
    preview, done = project.do(*command.split(), "--dry-run"), project.do(*command.split()).splitlines()[-1]
    for folder in project.root / ".claude/memory", worktree / ".claude/memory", keyed:
        assert str(folder / "kiln.md") in preview
        assert str(folder / "kiln.md") in done
    assert sent(PROMPT, cwd=worktree).with_text(OLD) == []
    assert OLD not in project.do("search", PROMPT)
    if "--purge" in command:
        assert "kiln" not in project.text(".recall/topics.json")


@pytest.mark.parametrize("how", ["broken records", "switched off", "another client"])
def test_a_copy_of_what_was_purged_is_not_sent_while_the_hosts_folder_is_withheld(project, sent, how):
    write(project.folder, {"kiln.md": kiln()})
    write(project.root, {".claude/memory/kiln.md": kiln(OLD)})
    project.do("forget", "kiln", "--purge", "--yes")
    if how == "broken records":
        write(project.folder, {".recall/topics.json": f"<<<<<<< HEAD\n{project.text('.recall/topics.json')}"})
    elif how == "switched off":
        write(project.root, {".claude/settings.json": '{"autoMemoryEnabled": false}'})
    assert sent(PROMPT, *(["--host", "codex"] if how == "another client" else [])).with_text(OLD) == []


def test_an_exclusion_holds_for_an_archived_or_adopted_topic(project, tmp_path):
    write(project.folder, {"private/kiln.md": kiln(), "oven.md": kiln(FACT, "The oven")})
    project.do("archive", "private/kiln.md")
    write(project.root, {CONFIG: 'exclude = ["private/kiln.md", "oven.md"]'})
    project.do("adopt", write(tmp_path / "old", {"oven.md": kiln(OLD)}), "--yes")
    assert project.json("search", "cone")["hits"] == []


def test_the_line_of_an_archived_topic_is_not_sent_when_it_is_written_back(project, sent):
    write(project.folder, {"kiln.md": kiln()})
    project.do("archive", "kiln")
    write(project.folder, {"MEMORY.md": f"{INDEX}- [Kiln](kiln.md) — the firing schedule ends at {FACT}\n"})
    assert sent(PROMPT).with_text(FACT) == []


def test_the_hosts_topic_stays_when_its_copy_is_archived(project, sent):
    write(project.folder, {"kiln.md": kiln()})
    write(project.root, {".claude/memory/kiln.md": kiln(OLD)})
    assert str(project.folder / "kiln.md") in project.do("archive", ".claude/memory/kiln.md")
    assert sent(PROMPT).all_have(FACT)


def test_named_folders_are_no_copies_of_each_other(tmp_path, sent):
    one, other = (write(tmp_path / fact, {"MEMORY.md": "", "kiln.md": kiln(fact)}) for fact in (FACT, OLD))
    found = sent(PROMPT, "--memories", one, "--memories", other)["recall_search"]
    assert f"ends at {FACT}" in found
    assert f"ends at {OLD}" in found


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".recall/topics.json", "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> theirs\n", "merge conflict"),
        (".recall/topics.json", '{"format": 2}', "later version"),
        (CONFIG, "exclude = [", "not valid TOML"),
    ],
)
def test_a_folder_whose_state_is_unknown_is_withheld_and_the_start_says_why(project, sent, name, text, cause):
    write(project.folder, {"kiln.md": kiln()})
    broken = write(project.root if name == CONFIG else project.folder, {name: text}) / name
    for client in "claude-code", "clacky":
        assert sent(PROMPT, client=client).with_text(FACT) == []
    assert FACT not in project.do("topic", PROMPT)
    assert FACT in project.do("search", PROMPT)
    assert str(broken) in (line := start_line(project.root))
    assert cause in line


@pytest.mark.parametrize(
    "name",
    [
        "kiln.sync-conflict-20260304-101500-K3M7Q2Z.md",
        "kiln (laptop's conflicted copy 2026-03-04).md",
        "kiln (laptop's conflicted copy 2026-03-04 (1)).md",
        "kiln (conflicted copy 2026-03-04 101500).md",
        "kiln (Conflicted copy phone 202603041015).md",
        "kiln (In Konflikt stehende Kopie von laptop 2026-03-04).md",
        "kiln (Case Conflict).md",
        "kiln_conflict-20260304-101500.md",
        "kiln 2.md",
        "kiln (1).md",
        "kiln-DESKTOP-A1B2C3.md",
        "kiln-MacBook-Pro.md",
        "sub (conflicted copy 2026-03-04)/kiln.md",
    ],
)
def test_a_conflict_copy_is_reported_and_neither_recalled_nor_indexed(project, name):
    index = f"{INDEX}- [Kiln](kiln.md)\n"
    write(project.folder, {"kiln.md": kiln(), name: kiln(OLD), "MEMORY.md": index})
    assert project.codes() == ["sync-conflict"]
    assert project.run("check", "--fix", "--yes").exit_code == 1
    assert project.text("MEMORY.md") == index
    for found in project.do("search", PROMPT), project.do("topic", PROMPT):
        assert (FACT in found, OLD in found) == (True, False)


@pytest.mark.parametrize("command", ["archive kiln", "forget kiln --purge --yes", "rename kiln oven"])
def test_a_numbered_copy_does_not_stand_in_for_its_original(project, sent, command):
    write(project.folder, {"kiln.md": kiln(), "kiln 2.md": kiln(OLD)})
    assert "kiln 2.md" in project.do(*command.split()).splitlines()[-1]
    assert "sync-conflict" in project.codes()
    assert sent(PROMPT).with_text(OLD) == []


@pytest.mark.parametrize("name", ["topics 2.json", "topics.sync-conflict-20260304-101500-K3M7Q2Z.json"])
def test_a_conflict_copy_of_the_records_is_reported(project, name):
    write(project.folder, {f".recall/{name}": "{}"})
    assert project.codes() == ["sync-conflict"]


def test_conflict_copies_of_an_index_and_of_a_stores_files(project, sent):
    mark, entry = ".sync-conflict-20260304-101500-K3M7Q2Z.md", f"- The kiln firing schedule ends at {OLD} ^{A}\n"
    write(project.folder, {"MEMORY 2.md": INDEX + entry, f"MEMORY{mark}": entry})
    write(project.root, {WORKING: f"- Tea ^{A}\n", f"CLAUDE.local{mark}": entry, f"memory/registers/a{mark}": entry})
    write_records(project.root, A)
    assert project.codes() == ["sync-conflict"] * 4
    assert sent(PROMPT).with_text(OLD) == []


def test_a_name_that_only_looks_like_a_conflict_copy_is_a_topic(home, root):
    names = [
        "phase",
        "phase 2",
        "step 3",
        "conflict-resolution",
        "merging (conflict handling)",
        "git (sync conflict tips)",
    ]
    project = Project(home, root, {f"{name}.md": memory(name, f"About {name}.\n") for name in names})
    write(project.folder, {"chapter.md": "The ship leaves port.\n", "chapter 2.md": "A storm rises at night.\n"})
    assert "sync-conflict" not in project.codes()


def test_a_copy_of_what_was_forgotten_stays_out_when_only_broken_records_are_left(project):
    write(project.root / ".claude/memory", {"tea.md": project.text("tea.md")})
    project.do("forget", "tea", "--yes")
    for file in project.folder.glob("*.md"):
        file.unlink()
    write(project.folder, {".recall/topics.json": project.text(".recall/topics.json") + "}"})
    assert project.json("search", "sencha")["hits"] == []
