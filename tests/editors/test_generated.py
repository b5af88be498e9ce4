"""What `scripts/generate` writes."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
FINDINGS = "docs/reference/findings.md"
GENERATED = [FINDINGS, "client-vscode/package.json", "client-vscode/signs.json", "client-nvim/signs.json"]
VERSIONED = [
    "client-vscode/package.json",
    "client-vscode/package-lock.json",
    "server/recall_ls/plugin/.claude-plugin/plugin.json",
    "server/recall_ls/plugin/.codex-plugin/plugin.json",
    "server/recall_ls/plugin/extension.json",
]

NEW_HOST = """
from recall_ls.core.hosts.host import Host, Part
from recall_ls.core.files.kinds import Role

HOST = Host(id="wren", label="Wren", in_project=(".wren/notes",), layout=(Part("*.md", Role.TOPIC),))
"""
NEW_RULE = '''
from recall_ls.core.rules import Severity, file_rule

@file_rule("odd-bar", Severity.HINT)
def odd_bar(file, context):
    """A `|` stands
    alone. It may be half of a table.

    Fix: remove it.
    """
'''


def generate(repository, *flags):
    command = [sys.executable, repository / "scripts" / "generate", *flags]
    env = os.environ | {"PYTHONPATH": str(repository / "server")}
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(REPOSITORY / "server", tmp_path / "server")
    for name in ("scripts/generate", *GENERATED, *VERSIONED):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(REPOSITORY / name, tmp_path / name)
    return tmp_path


def test_the_generated_files_are_current():
    result = generate(REPOSITORY, "--check")
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_new_host_and_a_new_rule_reach_the_docs_and_both_clients(clone):
    def texts():
        return [(clone / name).read_text(encoding="utf-8") for name in GENERATED]

    (clone / "server/recall_ls/core/hosts/wren.py").write_text(NEW_HOST)
    (clone / "server/recall_ls/core/rules/files/odd_bar.py").write_text(NEW_RULE)
    before, check = texts(), generate(clone, "--check")
    assert (check.returncode, [line.split()[0] for line in check.stdout.splitlines()]) == (1, GENERATED)
    assert texts() == before

    assert generate(clone).returncode == 0
    page, manifest, *data = texts()
    assert "### `odd-bar`\n\n*Hint.* A `|` stands\nalone. It may be half of a table.\n\nFix: remove it.\n" in page
    severities = json.loads(manifest)["contributes"]["configuration"]["properties"]["recall.severity"]
    assert severities["properties"]["odd-bar"]["description"] == "A | stands alone."
    assert all('".wren/notes"' in text for text in data)
    assert generate(clone, "--check").returncode == 0


def test_a_new_version_reaches_every_manifest_and_no_dependency(clone):
    (clone / "server/recall_ls/__init__.py").write_text('__version__ = "98.7.6"\n')
    assert [line.split()[0] for line in generate(clone, "--check").stdout.splitlines()] == VERSIONED
    assert generate(clone).returncode == 0
    package, lock, *plugins = (json.loads((clone / name).read_text(encoding="utf-8")) for name in VERSIONED)
    assert {one["version"] for one in (package, lock, *plugins)} == {"98.7.6"}
    assert [name for name, one in lock["packages"].items() if one["version"] == "98.7.6"] == [""]


def test_a_page_without_its_markers_is_left_alone(clone):
    (clone / FINDINGS).write_text("# Findings\n")
    result = generate(clone)
    assert result.returncode == 1
    assert f"{FINDINGS} needs the line" in result.stderr
    assert (clone / FINDINGS).read_text() == "# Findings\n"
