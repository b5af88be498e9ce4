"""What an editor shows of a project's memory with no memory file open, through the real server."""

import os
import time

import pytest
from pygls.exceptions import JsonRpcException

from tests.support.editor import capabilities_of, until
from tests.support.files import CONFIG, INBOX, WORKING, A, B, read, record, records, write, write_records
from tests.support.topics import TOKEN, claude_folder, topic

INDEX = "- [Tea](tea.md)\n- [Deploys](deploys.md)\n"
TOPICS = {"MEMORY.md": INDEX, "tea.md": topic("Tea", "Which tea the user drinks, and when")}
DEPLOYS = {
    "deploys.md": topic("Deploys", "How a release goes out", "Run `tools/ship.sh` on Tuesdays.\n\nNot Fridays.\n")
}
NAMES = {"maintain": "Review Memory", "init-ids": "Tag All", "--memories": "{} to the setting"}


@pytest.fixture
def start(start_editor):
    async def start(names=NAMES, **options):
        capabilities = capabilities_of("visual-studio-code")
        capabilities.experimental = {"recallStatus": True, "recallMemoryChanged": True, "recallCommands": names}
        return await start_editor(capabilities, **options)

    return start


async def test_claude_codes_folder_is_checked_and_listed_from_the_start(start, root, home):
    folder = write(claude_folder(home, root), TOPICS)
    os.utime(folder / "tea.md", (0, time.time() - 3.5 * 86400))
    editor = await start()
    await editor.sees(folder / "MEMORY.md", (1, "broken-link"))
    await until(lambda: editor.statuses)
    assert (editor.statuses[-1].files, editor.statuses[-1].counts.warning) == (2, 1)

    [shown] = (await editor.command("recall.memory"))["folders"]
    assert (shown["label"], shown["project"], shown["store"]) == ("Claude Code", str(root), False)
    assert [(one["used"], one["limit"], one["level"]) for one in shown["loads"]] == [(2, 200, "ok")]
    index, tea = shown["files"]
    assert (index["kind"], [one["code"] for one in index["findings"]]) == ("index", ["broken-link"])
    assert (tea["title"], tea["description"], tea["age_days"]) == ("Tea", "Which tea the user drinks, and when", 3)

    seen = editor.memory_changes
    write(folder, DEPLOYS)
    await editor.sees(folder / "MEMORY.md")
    await until(lambda: editor.memory_changes > seen)


async def test_a_topic_folder_as_the_workspace_is_checked(start, root, home):
    folder = write(claude_folder(home, root), TOPICS)
    await (await start(folder=folder)).sees("MEMORY.md", (1, "broken-link"))


async def test_a_folder_that_appears_later_is_checked(start, root, home):
    editor = await start()
    await until(lambda: editor.statuses)
    await editor.sees(write(claude_folder(home, root), TOPICS) / "MEMORY.md", (1, "broken-link"))


async def test_a_topic_that_is_deleted_while_open_breaks_its_link(start, root, home):
    folder = write(claude_folder(home, root), TOPICS | DEPLOYS)
    editor = await start()
    editor.open(folder / "tea.md")
    await editor.sees(folder / "tea.md")
    (folder / "tea.md").unlink()
    await editor.sees(folder / "MEMORY.md", (0, "broken-link"))


async def test_memory_that_all_projects_share_brings_no_findings_to_a_project_without_any(start, root, home):
    write(home, {".clacky/memories/bare.md": "No header.\n"})
    editor = await start()
    await until(lambda: editor.statuses)
    assert (editor.statuses[-1].files, dict(editor.client.diagnostics)) == (0, {})
    [shown] = (await editor.command("recall.memory"))["folders"]
    assert (shown["label"], shown["shared"]) == ("Clacky", True)


async def test_with_no_memory_it_says_where_it_looked_and_what_is_stranded(start, root, home):
    old = write(claude_folder(home, root.parent.parent / "elsewhere" / root.name), DEPLOYS)
    write(root, {"tools/ship.sh": ""})
    view = await (await start()).command("recall.memory")
    assert view["folders"] == view["notes"] == []
    assert {"path": str(claude_folder(home, root)), "label": "Claude Code"} in view["looked"]
    assert view["stranded"] == [{"folder": str(old), "root": str(root)}]


async def test_a_secret_in_a_header_is_masked(start, root):
    write(root, {".claude/memory/key.md": topic("Key", f"The token is {TOKEN}")})
    view = await (await start()).command("recall.memory")
    assert view["folders"][0]["files"][0]["description"].startswith("The token is")
    assert TOKEN not in str(view)


async def test_stores_in_subfolders_are_checked_listed_and_searched(start, root):
    places = "packages/a", "packages/b", "node_modules/c", ".cache/d"
    write(root, {f"{place}/{WORKING}": f"- The port of {place} is fixed\n" for place in places})
    editor = await start()
    for place in places[:2]:
        await editor.sees(f"{place}/{WORKING}", (0, "untagged-entry"))
    stores = [str(root / place) for place in places[:2]]
    await until(lambda: editor.statuses and [one.root for one in editor.statuses[-1].stores] == stores)
    assert [one["path"] for one in (await editor.command("recall.memory"))["folders"]] == stores

    async def found(**more):
        return sorted(one["text"] for one in (await editor.command("recall.search", {"query": "port", **more}))["hits"])

    both = [f"The port of {place} is fixed" for place in places[:2]]
    assert (await found(), await found(root=str(root)), await found(root=stores[1])) == (both, both, both[1:])


@pytest.mark.parametrize("in_git", [True, False])
async def test_the_memories_about_a_file_are_those_whose_paths_lead_to_it(start, root, home, in_git):
    if not in_git:
        (root / ".git").rmdir()
    folder = write(claude_folder(home, root), TOPICS | DEPLOYS)
    entries = "- Keep tools/ship.sh short\n- old/tools/ship.sh is another\n- We ship often\n"
    write(root, {"tools/ship.sh": "", "old/tools/ship.sh": "", "other.py": "", WORKING: entries})
    editor = await start()
    hits = (await editor.command("recall.about", {"path": "tools/ship.sh"}))["hits"]
    assert {(one["path"], one["line"]) for one in hits} == {(str(folder / "deploys.md"), 6), (str(root / WORKING), 1)}
    assert await editor.command("recall.about", {"path": editor.uri("other.py")}) == {"hits": []}
    with pytest.raises(JsonRpcException, match=r"gone\.py"):
        await editor.command("recall.about", {"path": "gone.py"})


async def test_a_review_can_go_on_without_the_untagged_entries(start, root):
    write(root, {WORKING: "- Untagged\n", "memory/registers/people.md": f"- Old ^{B}\n"})
    write_records(root, **{B: record(90, tier="register")})
    due = await (await start()).command("recall.maintain", {"skipUntagged": True})
    assert ([one["id"] for one in due["candidates"]], due["untagged"]) == ([B], 1)


async def test_advice_names_the_clients_commands(start, root, tmp_path):
    moved = f'{{"autoMemoryDirectory": "{(tmp_path / "moved").as_posix()}"}}'
    write(root, {WORKING: "- Run `recall init-ids` weekly\n", ".claude/settings.json": moved})
    editor = await start()
    [finding] = await editor.sees(WORKING, (0, "untagged-entry"))
    assert finding.message.endswith("or run Tag All.")
    view = await editor.command("recall.memory")
    assert view["folders"][0]["files"][0]["findings"][0]["message"] == finding.message
    assert view["notes"][0].endswith(" to the setting.")
    assert "`recall init-ids` weekly" in (await editor.command("recall.initIds", {"dryRun": True}))["preview"]
    assert "Next: Review Memory" in (await editor.command("recall.initIds", {"yes": True}))["summary"]


@pytest.mark.parametrize("names", [NAMES, None])
async def test_over_budget_and_stale_entry_have_actions(start, root, names):
    people = "memory/registers/people.md"
    write(root, {WORKING: f"# Now\n- one two three four ^{A}\n", people: f"- Old ^{B}\n", CONFIG: "budget = 2\n"})
    write_records(root, A, **{B: record(90, tier="register")})
    editor, review = await start(names), ["Review memory…"] if names else []
    for name, title in (
        (people, "Keep what is due in this file (1 entry)"),
        (WORKING, "Demote 1 entry to the inbox, the longest and oldest"),
    ):
        editor.open(name)
        actions = await editor.actions(name, 0, only=["quickfix"])
        assert list(actions) == [*review, title]
        await editor.run(actions[title])
        await editor.sees(name)
    assert A in read(root, INBOX)
    assert records(root)[B]["last_reviewed_at"][:10] == record()["last_reviewed_at"][:10]
