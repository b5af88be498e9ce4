"""The review and the tools that write, as an assistant calls them."""

import json
import shutil

import pytest

from tests.support.files import WORKING, tree, write
from tests.support.folder import INDEX, Project, memory
from tests.support.program import PROGRAM
from tests.support.topics import TOKEN
from tests.support.wire import Mcp

NOTES = "".join(f"- Shelf {n} holds jar {n}\n" for n in range(180))


class Assistant:
    def __init__(self, server):
        self.server = server

    def __call__(self, tool, **arguments):
        result = self.server.call(f"recall_{tool}", **arguments)
        assert not result.get("isError"), result
        return result["structuredContent"]

    def refused(self, tool, **arguments):
        result = self.server.call(f"recall_{tool}", **arguments)
        assert result["isError"]
        return result["content"][0]["text"]


@pytest.fixture
def project(home, root):
    return Project(home, root)


@pytest.fixture
def call(project, request):
    with Mcp(PROGRAM, cwd=project.root) as server:
        server.start(getattr(request, "param", "claude-code"))
        yield Assistant(server)


def test_a_folder_is_tidied_by_the_review_s_items_and_undone_to_the_byte(project, call):
    done = memory("roof", f"Tiles. {TOKEN}\n", description="The roof is finished")
    index = f"{INDEX}- [Roof](roof.md)\n- [Gone](gone.md)\n\n## House\n{NOTES}"
    before = tree(write(project.folder, {"MEMORY.md": index, "roof.md": done}))
    review = call("review")
    assert review["message"] == "3 items. MEMORY.md: 187 of 200 lines."
    changes = [{"id": one["id"], "action": one["actions"][0]} for one in review["items"]]
    changes[1] |= {"name": "jars", "description": "Which jar is on which shelf"}
    changes += [{"id": "sugar", "action": "merge", "into": "tea"}, {"id": "tea", "action": "rename", "name": "drinks"}]
    preview = call("change", changes=changes, dry_run=True)
    assert (preview["written"], "jars.md (new)" in preview["message"], tree(project.folder)) == (False, True, before)
    assert call("change", changes=changes)["written"]
    call("triggers", topics={"jars": {"words": ["jar"]}})
    assert sorted(path.name for path in project.folder.glob("*.md")) == ["MEMORY.md", "drinks.md", "jars.md"]
    assert (call("review")["items"], project.codes()) == ([], ["secret"])
    call("undo")
    call("undo")
    assert tree(project.folder) == before


def test_one_refused_step_refuses_the_call(project, call):
    before = tree(project.folder)
    for step in {"action": "merge"}, {"action": "merge", "into": "tea"}, {"action": "purge"}, {"action": "rename"}:
        call.refused("change", changes=[{"id": "sugar", "action": "demote"}, {"id": "tea", **step}])
    call.refused("change", changes=[{"id": "tea", "action": "forget", "purge": True}])
    call.refused("change", changes=[{"id": "tea", "action": "merge", "into": "sugar"}, {"id": "tea", "action": "pin"}])
    assert tree(project.folder) == before


@pytest.mark.parametrize("action", ["archive", "supersede", "forget"])
def test_no_topic_is_merged_into_one_that_the_same_call_retires(project, call, action):
    before, merge = tree(project.folder), {"id": "tea", "action": "merge", "into": "sugar"}
    assert "the same change retires that topic" in call.refused(
        "change", changes=[{"id": "sugar.md", "action": action}, merge]
    )
    assert tree(project.folder) == before


@pytest.mark.parametrize("dry_run", [True, False])
def test_remember_shows_what_the_new_memory_may_contradict(project, call, dry_run):
    rules = {f"{name}.md": memory(name, f"Use zod/mini for {name}.\n") for name in ("forms", "tests")}
    write(project.folder, rules)
    project.do("mute", "tests")
    write(project.root, {"CLAUDE.md": "- Use zod/mini\n"})
    said = call("remember", text="Never use zod/mini.\n\nNot zod/mini, ever.", dry_run=dry_run)["message"]
    assert f"- {project.root / 'CLAUDE.md'}:1\n> Use zod/mini\n" in f"{said}\n"
    assert (said.count("> Use zod/mini for forms."), "for tests" in said) == (1, False)
    assert "is close to" not in call("remember", text="Lunch is at noon.", dry_run=dry_run)["message"]


def test_a_long_review_comes_in_pages(project, call):
    write(project.folder, {"MEMORY.md": INDEX + "".join(f"- [Gone](gone-{n}.md) — {'cue ' * 30}\n" for n in range(87))})
    ids = []
    while (page := call("review", offset=len(ids)))["items"]:
        assert len(page["items"]) + page["omitted"] + len(ids) == 87
        assert len(page["items"]) < 87
        ids += [one["id"] for one in page["items"]]
    call("change", changes=[{"id": one, "action": "remove"} for one in ids])
    assert project.text("MEMORY.md") == INDEX


def test_remember_and_fix_have_dry_runs(project, call):
    before = tree(write(project.folder, {"cups.md": memory("cups", "Upstairs.\n")}))
    new = {"text": "Spoons are in the drawer.", "name": "spoons", "triggers": {"words": ["spoon"]}}
    assert "+ Spoons are" in call("remember", **new, dry_run=True)["message"]
    assert "(cups.md)" in call("fix", dry_run=True)["message"]
    assert tree(project.folder) == before
    assert [call("remember", **new)["written"] for _ in range(2)] == [True, False]
    assert [call("fix")["written"] for _ in range(2)] == [True, False]
    call("remember", text="Forks too.", to="spoons")
    assert (project.text("spoons.md").endswith("Forks too.\n"), project.codes()) == (True, [])
    assert "Nothing was written" in call.refused("remember", text=f"The token is {TOKEN}")
    write(project.root, {WORKING: "- Lunch is at noon\n"})
    call("fix", ids=True)
    assert "^tr" in (project.root / WORKING).read_text()


def test_a_conflict_copy_is_merged_and_that_of_a_withheld_topic_is_not_quoted(project, call):
    tea, sugar = project.text("tea.md") + "Assam in winter.\n", project.text("sugar.md")
    project.do("supersede", "sugar")
    write(project.folder, {"tea (conflicted copy).md": tea, "sugar (conflicted copy).md": sugar})
    write(project.folder, {"sugar (conflicted copy 2).md": sugar.replace("guests", "walruses")})
    messages = call("fix", dry_run=True)["message"], call("fix")["message"]
    assert "+ Assam in winter." in messages[0]
    assert all("Left out" in one and "Only for" not in one for one in messages)
    assert (project.text("tea.md"), len(list(project.folder.glob("*copy*")))) == (tea, 1)


def test_what_was_forgotten_is_restored_and_is_not_quoted_before_that(project, call):
    before = tree(project.folder)
    call("change", changes=[{"id": "tea", "action": "forget"}])
    previews = [call("undo", ref=ref, dry_run=True)["message"] for ref in ("tea", None)]
    assert [("tea.md" in one, "lines, not shown" in one, "Sencha" in one) for one in previews] == [
        (True, True, False)
    ] * 2
    call("undo", ref="tea")
    assert tree(project.folder) == before


def test_a_superseded_topic_is_named_and_never_quoted(project, call):
    project.do("supersede", "tea")
    (item,) = (review := call("review"))["items"]
    preview = call("change", changes=[{"id": item["id"], "action": "forget"}], dry_run=True)
    assert (item["reason"], "tea.md" in preview["message"]) == ("superseded", True)
    assert ("Sencha" in (said := json.dumps([review, preview])), "All about tea" in said) == (False, False)


@pytest.mark.parametrize("call", ["codex-mcp-client"], indirect=True)
def test_another_assistant_neither_sees_nor_changes_memory_that_it_is_not_sent(project, call, home):
    write(project.root, {".serena/memories/brew.md": "Sencha at seventy degrees, and no sugar.\n"})
    write(home, {".claude/CLAUDE.md": "Brew sencha at seventy degrees.\n"})
    project.do("forget", "sugar", "--yes")
    before, tea = tree(project.folder), str(project.folder / "tea.md")
    assert call("review")["items"] == []
    for step in (
        {"id": tea, "action": "archive"},
        {"id": f"{tea}:6", "action": "extract"},
        {"id": tea, "action": "forget"},
    ):
        assert "Sencha" not in call.refused("change", changes=[step])
    call.refused("change", changes=[{"id": "brew", "action": "merge", "into": tea}])
    call.refused("remember", text="Milk", to=tea)
    call.refused("undo")
    call.refused("undo", ref="sugar")
    assert tree(project.folder) == before


def test_a_dead_line_says_when_its_topic_can_be_restored(project, call):
    write(project.folder, {"MEMORY.md": f"{INDEX}- [Never](never.md)\n"})
    for _ in range(2):
        call.server.call("recall_hook", hook_event_name="SessionStart", source="startup")
        (project.folder / "tea.md").unlink(missing_ok=True)
    tea, never = (one["detail"] for one in call("review")["items"])
    assert (tea.endswith("`recall restore tea.md` brings it back."), never) == (True, "- [Never](never.md)")


def test_a_folder_that_another_program_deleted_is_restored(project, call):
    folder = write(project.root / ".serena/memories", {"brew.md": "Slowly.\n"})
    call.server.call("recall_hook", hook_event_name="SessionStart", source="startup")
    shutil.rmtree(folder.parent)
    call("undo", ref="brew")
    assert (folder / "brew.md").read_text() == "Slowly.\n"
