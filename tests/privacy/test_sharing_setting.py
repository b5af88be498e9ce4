"""How sharing is turned on and off in the user's settings."""

import pytest

from recall_ls.app.setup.sharing import shared_with, steps
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.errors import RecallError
from recall_ls.disk.user_folders import settings_file
from tests.support.files import write_settings


def share(reader, *owners):
    for step in steps(reader, owners):
        step.take()


@pytest.mark.parametrize(
    "text",
    [
        'model = "off"',
        "# Mine\r\n\r\nbudget = 9  # words\r\n[severity]\r\nsecret = 'error'\r\n",
        "\ufeffbudget = 9\n",
        "\ufeff",
        'share.gemini-cli = ["claude-code"]\n',
        "[share]",
        '[ share ]  # Who sees what\n"gemini-cli" = [\n  "claude-code",  # [sic]\n]\n',
        "share = {}\n",
        'share = { gemini-cli = ["claude-code"] }\n',
        "# share.codex = [\"qwen-code\"]\nexclude = ['''\nshare.codex = [\"claude-code\"]\n''']\n",
        "unknown = nan\n",
    ],
)
def test_taking_it_back_leaves_every_byte_as_it_was(text):
    file = write_settings(text)
    before, others = file.read_bytes(), shared_with("gemini-cli")
    (step,) = steps("codex", ["claude-code"])
    assert "another vendor" in step.preview
    assert file.read_bytes() == before
    step.take()
    assert (shared_with("codex"), shared_with("gemini-cli")) == (("claude-code",), others)
    share("codex", "qwen-code", "claude-code", "qwen-code")
    assert shared_with("codex") == ("qwen-code", "claude-code")
    assert steps("codex", ["claude-code", "qwen-code"]) == []
    share("codex")
    assert file.read_bytes() == before
    assert steps("codex", []) == []


def test_a_file_that_was_made_for_it_goes_with_it():
    assert steps("codex", []) == []
    for step in *steps("codex", ["claude-code"]), *steps("qwen-code", ["claude-code"]):
        step.take()
    assert shared_with("codex") == shared_with("qwen-code") == ("claude-code",)
    assert shared_with("claude-code") == ()
    share("codex")
    share("qwen-code")
    assert not settings_file().exists()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('share = { qwen-code = ["claude-code"], codex = ["claude-code"] }', 'share = { qwen-code = ["claude-code"] }'),
        ('[share]\n  codex = ["claude-code"] # Since May\n', "[share]\n   # Since May\n"),
        ('budget = 9\nshare . "codex" = "claude"', "budget = 9"),
    ],
)
def test_what_the_user_wrote_is_taken_back_too(before, after):
    file = write_settings(before)
    share("codex")
    assert file.read_text() == after


@pytest.mark.parametrize(
    ("text", "reader", "owner", "cause"),
    [
        ("[open\n", "codex", "claude-code", "config.toml:1: .*not valid TOML"),
        ("share = true\n", "codex", "claude-code", "cannot be set"),
        ('share.gemini = ["claude-code"]\n', "codex", "claude-code", "config.toml: .*`gemini` is no assistant"),
        ("", "claude-code", "claude-code", "with itself"),
        ("", "claude-code", "codex", "codex keeps no memory for each project"),
        ("", "codex", "claude", "`claude` is no assistant"),
    ],
)
def test_what_cannot_be_done_is_refused_in_the_plan(text, reader, owner, cause):
    file = write_settings(text)
    with pytest.raises(RecallError, match=cause):
        steps(reader, [owner])
    assert file.read_text() == text


def test_a_read_only_file_is_refused_only_if_it_must_change():
    write_settings('share.codex = ["claude-code"]\n').chmod(0o400)
    assert steps("codex", ["claude-code"]) == steps("qwen-code", []) == []
    with pytest.raises(RecallError, match="read-only"):
        steps("codex", [])


@pytest.mark.parametrize("fault", ['gemini = ["claude-code"]', 'qwen-code = "claude-code"', 'other = ["codex"]', "["])
def test_any_fault_shares_nothing(fault):
    write_settings(f'[share]\ncodex = ["claude-code"]\n{fault}\n')
    assert shared_with("codex") == ()


def test_an_editor_cannot_set_it():
    (complaint,) = Workspace().configure({"share": {"codex": ["claude-code"]}})
    assert "An editor cannot set `share`" in complaint
