"""Topic files on disk."""

import json
import os
import subprocess
from datetime import UTC, datetime, timedelta

import pytest

from recall_ls.core.hosts.claude_projects import project_key
from recall_ls.disk.recall_log import Given, record
from tests.support.files import write
from tests.support.systems import WINE

TOKEN = "ghp_" + "k3Jd9sLq0Zx7Vb2Nm5Tr8Wy1Hc4Fg6Pa0UeI"


def topic(title, description, body="Words.\n"):
    """Well-formed for either host."""
    return f"---\nname: {title}\ntopic: {title}\ndescription: {description}\n---\n{body}"


def triggered(title, description, body="Words.\n", **triggers):
    return topic(title, f"{description}\ntriggers: {json.dumps(triggers)}", body)


def claude_folder(home, project):
    return home / ".claude" / "projects" / project_key(project.resolve()) / "memory"


def rewrite_in_place(path, old, new):
    """Changes a file so that neither its size nor its time shows it."""
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def git(folder, *arguments):
    if WINE:
        pytest.skip("there is no Git for Windows under Wine")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)


def make_repository(folder):
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", "Start")


def commit(folder, files=None, *, removed=()):
    """Commits these files, and the removal of those."""
    write(folder, files or {})
    for name in removed:
        (folder / name).unlink()
    git(folder, "add", "--force", "--", *(files or ()), *removed)
    git(folder, "commit", "-m", "Change")


def gave(project, *paths, session="one", subagent="", days_ago=0, trigger=""):
    """Puts on record that the hook gave these topics."""
    given = [Given(path, None, None, "text", "prompt", trigger, 0.9) for path in paths]
    record(project, "claude-code", session, subagent, given, datetime.now(UTC) - timedelta(days=days_ago))
