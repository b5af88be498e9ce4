"""The program cut off from the world: it asks for no name, writes only in its own folders, and needs no home."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from recall_ls.search.embedding.files import DEFAULT_MODEL, hub_cache, on_disk
from tests.support.files import WORKING, A, read, records, write, write_records
from tests.support.namespace import AS_STRANGER, run_isolated, user_environment
from tests.support.program import FRESH
from tests.support.topics import claude_folder, topic

pytestmark = pytest.mark.slow

FRONT_ENDS = [sys.executable, Path(__file__).parents[1] / "support/front_ends.py"]
LINGER_SECONDS = 15
"""Left to itself, onnxruntime looks up its telemetry host about ten seconds after it is loaded."""


@pytest.fixture(autouse=True)
def store(root):
    write(root, {WORKING: f"- We ship on Tuesdays ^{A}\n", ".claude/memory/tea.md": topic("Tea", "Green tea")})
    write_records(root, A)


@pytest.fixture
def models(recall, monkeypatch):
    """A hub cache that holds the default model."""
    monkeypatch.delenv("RECALL_MODEL")
    if on_disk(DEFAULT_MODEL) is None:
        recall("search", "download")
    return hub_cache()


def search_everywhere(root, environment, mode, seconds=0, prefix=()):
    outcome = run_isolated([*prefix, *FRONT_ENDS, "ship", mode, seconds], cwd=root, env=environment)
    assert outcome.returncode == 0, outcome.stderr
    assert "Traceback" not in outcome.stderr
    answers = {name: (one["mode"], one["hits"][0]["id"]) for name, one in json.loads(outcome.stdout).items()}
    assert answers == dict.fromkeys(("cli", "lsp", "mcp"), (mode, A))
    return outcome


def stamps(top):
    return {path: path.is_dir() or path.lstat().st_mtime_ns for path in top.rglob("*")}


def test_the_resolver_sees_the_one_name_that_a_download_asks_for(root, home):
    """The control: were look-ups to pass the resolver by, the next test could not fail."""
    outcome = run_isolated([*FRESH, "search", "ship"], cwd=root, env=user_environment(home))
    assert "could not be downloaded" in outcome.stderr
    assert {name[: len("huggingface.co")] for name in outcome.names} == {"huggingface.co"}  # A domain may follow.


def test_with_the_model_on_disk_no_name_is_asked_for_and_only_our_folders_are_written(root, tmp_path, models):
    home, temporary = tmp_path / "home", tmp_path / "tmp"
    model = f"models--{DEFAULT_MODEL.replace('/', '--')}"
    shutil.copytree(models / model, home / ".cache/huggingface/hub" / model)
    temporary.mkdir()
    environment = user_environment(home, TMPDIR=str(temporary))
    assert not [name for name in environment if "TELEMETRY" in name]
    before = stamps(tmp_path)

    outcome = search_everywhere(root, environment, "hybrid", LINGER_SECONDS)

    changed = {path for path, _ in before.items() ^ stamps(tmp_path).items()}
    ours = {path for path in changed if path.is_relative_to(home / ".cache/recall-ls")}
    journal = home / ".local/state/recall-ls/journal"  # The editor's server keeps the versions that it sees.
    versions = {*journal.glob("*.seen"), journal, *journal.parents[:4]}
    assert (outcome.names, sorted(changed - ours - versions)) == ([], [])
    assert ours


@pytest.fixture(params=["unset", "relative", "missing", "read-only", "closed"])
def no_home(request, tmp_path):
    """The environment of a user whose home is of no use."""
    (locked := tmp_path / "locked").mkdir(0o000 if request.param == "closed" else 0o555)
    yield user_environment({"unset": None, "relative": "~", "missing": locked / "gone"}.get(request.param, locked))
    locked.chmod(0o700)


def test_without_a_home_the_commands_work_on_the_project(root, no_home):
    def recall(*arguments):
        outcome = run_isolated([*AS_STRANGER, *FRESH, *arguments], cwd=root, env=no_home)
        assert outcome.returncode in (0, 1), outcome.stderr
        assert "Traceback" not in outcome.stderr
        return outcome.stdout

    (root / ".git").rmdir()  # Outside git, the search for the project's top asks where home is.
    write(root, {WORKING: f"{read(root, WORKING)}- Untagged\n"})
    assert f"{WORKING}:2:1: warning" in recall("check", "--fix", "--yes")
    assert ".claude/memory" in recall("status")
    assert "### Tea" in recall("topic", "green tea")
    for command in ["init-ids", "--yes"], ["migrate", "--yes"], ["pin", A], ["maintain", "--json"]:
        recall(*command)
    assert [record["pinned"] for record in records(root).values()].count(True) == 1
    assert len(records(root)) == 2
    assert {path.name for path in root.iterdir()} == {WORKING, "memory", ".claude"}


@pytest.mark.parametrize("no_home", ["closed"], indirect=True)
def test_a_folder_behind_a_closed_home_is_passed_over_or_named(root, no_home):
    def recall(*arguments):
        return run_isolated([*AS_STRANGER, *FRESH, *arguments], cwd=root, env=no_home)

    shutil.rmtree(root / "memory")
    (root / WORKING).unlink()
    assert recall("maintain", "--json").returncode == 0
    assert recall("remember", "Coffee is black", "--name", "coffee").returncode == 0
    assert "Coffee is black" in read(root, ".claude/memory/coffee.md")

    shutil.rmtree(root / ".claude")
    for command in ["maintain", "--json"], ["remember", "Coffee is black"]:
        outcome = recall(*command)
        assert outcome.returncode == 2
        assert "memory is a folder that cannot be listed: permission denied" in outcome.stderr


@pytest.mark.parametrize("no_home", ["closed"], indirect=True)
def test_adopt_passes_over_a_folder_behind_a_closed_home(root, no_home, tmp_path):
    write(tmp_path, {"old/.claude/memory/coffee.md": topic("Coffee", "Black coffee")})
    command = [*AS_STRANGER, *FRESH, "adopt", tmp_path / "old/.claude/memory", "--yes"]
    outcome = run_isolated(command, cwd=root, env=no_home)
    assert outcome.returncode == 0, outcome.stderr
    assert "Black coffee" in read(root, ".claude/memory/coffee.md")


@pytest.mark.parametrize("command", [["remember", "Coffee is black"], ["adopt", "../old", "--yes"]])
def test_new_memory_goes_nowhere_else_when_its_folder_is_there_but_closed(root, tmp_path, command):
    shutil.rmtree(root / "memory")
    (root / WORKING).unlink()
    home = write(tmp_path / "user", {".clacky/memories/cups.md": topic("Cups", "Upstairs")})
    write(root.parent, {"old/MEMORY.md": "- [Coffee](coffee.md)\n", "old/coffee.md": topic("Coffee", "Black coffee")})
    write(root, {".serena/memories/build.md": "# Build\n"})
    closed = write(claude_folder(home, root), {"tea.md": topic("Tea", "Green tea")})
    before = set(tmp_path.rglob("*.md"))
    closed.chmod(0o000)
    outcome = run_isolated([*AS_STRANGER, *FRESH, *command], cwd=root, env=user_environment(home))
    closed.chmod(0o700)
    assert outcome.returncode == 2, outcome.stdout
    assert f"{closed} is a folder that cannot be listed: permission denied" in outcome.stderr
    assert set(tmp_path.rglob("*.md")) == before


def test_without_a_home_a_model_elsewhere_is_used(root, no_home, models):
    search_everywhere(root, no_home | {"HF_HUB_CACHE": str(models)}, "hybrid", prefix=AS_STRANGER)
    assert {path.name for path in root.iterdir()} == {WORKING, "memory", ".claude", ".git"}


def test_without_a_place_for_the_model_recall_is_by_keywords_and_says_what_to_set(root):
    outcome = search_everywhere(root, user_environment(None), "keyword", prefix=AS_STRANGER)
    assert "no home folder to keep the model in. Set HF_HOME" in outcome.stderr
    assert outcome.names == []
