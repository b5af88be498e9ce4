"""What messages say of `config.toml`, `metadata.json` and the editor's settings."""

import json
from datetime import UTC, datetime

import pytest

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.errors import RecallError
from recall_ls.core.files.records import read_records
from recall_ls.core.ide.hover import describe
from recall_ls.core.memory.settings import read_config
from recall_ls.core.rules.registry import RULES
from recall_ls.core.secrets import MASK
from tests.support.files import CONFIG, METADATA
from tests.support.stores import snapshot, store_at

TOKEN = "AIza" + "Zq7" * 12
LATE = f"{'a' * 45} {TOKEN}"
"""Clipping this would leave a part of the token that is not recognised."""


def store_with(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text)
    (root / "CLAUDE.local.md").write_text("- Tea ^tr0a1b2c3d4e\n")
    return root


def assert_masked(message):
    assert MASK in message
    assert "zq7" not in message.lower()


@pytest.mark.parametrize("key", [TOKEN, LATE])
@pytest.mark.parametrize("text", ["KEY = 1", "[severity]\nKEY = 1", "[KEY]\n[KEY]", "a = {KEY = 1, KEY = 2}"])
def test_config_findings_mask_what_they_quote(text, key):
    assert_masked(read_config(text.replace("KEY", f'"{key}"'), RULES, "project").problems[0].message)


@pytest.mark.parametrize("key", [TOKEN, LATE])
def test_a_repeated_metadata_key_is_masked(key):
    assert_masked(read_records(f'{{"{key}": 1, "{key}": 2}}').problem.message)


def test_a_hover_masks_the_status(tmp_path):
    store = snapshot(store_with(tmp_path, METADATA, json.dumps({"tr0a1b2c3d4e": {"status": TOKEN}})))
    assert_masked(describe(store, store.files[tmp_path / "CLAUDE.local.md"], 0, 3, datetime.now(UTC), {}).facts)


def test_editor_settings_show_no_secret(monkeypatch):
    monkeypatch.delenv("RECALL_MODEL")
    workspace = Workspace()
    severity, *others = workspace.configure({"severity": {LATE: "off"}, "model": TOKEN, "memories": [f"/a/{TOKEN}"]})
    assert_masked(severity)
    assert others == [
        f"`{key}` seems to hold a secret, so it is ignored. Remove the secret." for key in ("model", "memories")
    ]
    assert (workspace.model, workspace.discovery().given) == (None, [])


@pytest.mark.parametrize(
    "above",
    [
        "budget = 0",
        'attribute_labels = ["exclude"]',
        'budget = "exclude.md" # exclude = 1',
        "\n".join(f"key{number} = 1" for number in range(60)),
    ],
)
@pytest.mark.parametrize("line", ['exclude = "x.md"', '"exclude" = 1', "[exclude]", "exclude.a = 1"])
def test_a_refusal_names_the_line_that_blocks(tmp_path, above, line):
    number = len(above.splitlines()) + 1
    with pytest.raises(RecallError, match=rf"config.toml:{number}: `exclude` must be a list"):
        Workspace().writable(store_at(store_with(tmp_path, CONFIG, f"{above}\n{line}\n")))
