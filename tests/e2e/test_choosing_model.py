"""The offer of the multilingual model, and the command that turns a model on."""

import asyncio
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from recall_ls.search.embedding.files import DEFAULT_MODEL, MULTILINGUAL_MEGABYTES, MULTILINGUAL_MODEL
from tests.support.editor import IDLING, capabilities_of, until
from tests.support.files import write
from tests.support.hub import stand_in_hub
from tests.support.languages import ENGLISH, PORTUGUESE, topics_of
from tests.support.program import FRESH
from tests.support.topics import claude_folder

OFFER = "mostly not in English"
CHOSEN = f'model = "{MULTILINGUAL_MODEL}"\n'


@pytest.fixture(autouse=True)
def memory(home, root, monkeypatch):
    monkeypatch.delenv("RECALL_MODEL")
    write(root / ".claude/memory", topics_of(ENGLISH, PORTUGUESE, PORTUGUESE))
    return write(claude_folder(home, root), topics_of(*[PORTUGUESE] * 3))


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with stand_in_hub(monkeypatch, tmp_path) as hub:
        yield hub


@pytest.fixture
def config():
    folder = Path(os.environ["RECALL_CONFIG_DIR"])
    folder.mkdir()
    return folder / "config.toml"


@pytest.fixture
def run(root):
    """Not forked, since the hub's client reads its address once."""

    def run(*arguments):
        result = subprocess.run([*FRESH, *arguments], cwd=root, capture_output=True, encoding="utf-8", timeout=600)
        assert "Traceback" not in result.stderr, result.stderr
        return result

    return run


@pytest.fixture
def start(start_editor):
    capabilities = capabilities_of("visual-studio-code")
    capabilities.experimental = {"recallNotices": True, "recallStatus": True}
    return lambda **options: start_editor(
        capabilities, prelude=IDLING, inside=["env"] * (os.name == "posix"), **options
    )


def test_status_has_one_line_each_time_and_loads_nothing_heavy(recall, run, monkeypatch):
    [note] = [note for note in json.loads(recall("status", "--json").stdout)["notes"] if OFFER in note]
    assert f"`recall model multilingual` downloads it ({MULTILINGUAL_MEGABYTES} MB)" in note
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    said = run("status").stderr
    assert said.count(note) == 1
    assert "numpy" not in said


@pytest.mark.parametrize("why", ["English", "variable", "file", "no onnxruntime"])
def test_no_offer(recall, memory, config, tmp_path, monkeypatch, why):
    if why == "English":
        write(memory, topics_of(*[ENGLISH] * 3))
    elif why == "variable":
        monkeypatch.setenv("RECALL_MODEL", DEFAULT_MODEL)
    elif why == "file":
        config.write_text(f'model = "{DEFAULT_MODEL}"')
    else:
        write(tmp_path, {"site/sitecustomize.py": "import sys; sys.modules['onnxruntime'] = None"})
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path / "site"), *sys.path]))
        refused = recall("model", "multilingual")
        assert (refused.returncode, "onnxruntime is not installed" in refused.stderr) == (2, True)
    result = recall("status")
    assert (result.returncode, OFFER in result.stderr) == (0, False)


def test_one_command_downloads_the_model_and_turns_it_on(run, hub, config):
    assert run("model").stdout.startswith(DEFAULT_MODEL)
    assert (OFFER in run("status").stderr, hub.requests) == (True, [])
    result = run("model", "multilingual")
    assert (result.returncode, config.read_text()) == (0, CHOSEN)
    assert f"Downloading {MULTILINGUAL_MODEL}: 0%" in result.stderr
    hub.close()
    assert run("model").stdout.startswith(MULTILINGUAL_MODEL)
    assert OFFER not in run("status").stderr
    assert json.loads(run("search", "fila", "--json").stdout)["mode"] == "hybrid"


@pytest.mark.parametrize("fault", ["error", pytest.param("cut", marks=pytest.mark.slow)])
def test_a_failure_changes_nothing_and_can_be_tried_again_at_once(run, hub, config, fault):
    assert run("search", "fila").returncode == 0
    hub.fault = fault
    result = run("model", "multilingual")
    assert (result.returncode, config.exists()) == (2, False)
    assert "Nothing was changed, and the small model still works" in result.stderr
    assert json.loads(run("search", "fila", "--json").stdout)["mode"] == "hybrid"
    hub.fault = ""
    assert (run("model", "multilingual").returncode, config.read_text()) == (0, CHOSEN)


@pytest.mark.slow
def test_damaged_weights_are_downloaded_again_and_refused_if_they_come_so(run, hub, config, tmp_path):
    run("model", "multilingual")
    (weights := next(tmp_path.rglob("*.onnx"))).write_bytes(b"rotten")
    assert (run("model", "multilingual").returncode, weights.read_bytes() == hub.files.weights) == (0, True)
    hub.files.weights = b"rotten"
    assert ("cannot be loaded" in run("model", "acme/small").stderr, config.read_text()) == (True, CHOSEN)


def test_a_folder_is_tried_and_written_with_its_whole_path(recall, hub, root, config):
    folder = root / "models" / 'é "mine"'.replace('"', "" if os.name == "nt" else '"')
    folder.mkdir(parents=True)
    assert "holds no model" in recall("model", folder.relative_to(root)).stderr
    for name in "config.json", "tokenizer.json", "model.onnx":
        (folder / name).write_bytes(hub.files.get(name))
    assert recall("model", folder.relative_to(root)).returncode == 0
    assert json.loads(recall("status", "--json", cwd=folder).stdout)["model"]["name"] == str(folder)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", 'model = "off"\n'),
        ("budget = 9", 'model = "off"\nbudget = 9'),
        ("\ufeff# Mine\r\n\r\n[severity]\r\n", '\ufeff# Mine\r\n\r\nmodel = "off"\r\n[severity]\r\n'),
        ("# model = 'a/b'\n  'Model'='a#b'  # why\r\n", "# model = 'a/b'\n  'Model'=\"off\"  # why\r\n"),
        ('model = """\na/b"""\nbudget = 9\n', 'model = "off"\nbudget = 9\n'),
        ("model = false\n", 'model = "off"\n'),
        ("model = 'off'\n", "model = 'off'\n"),
        ("[other]\nmodel = 'a/b'\n", "model = \"off\"\n[other]\nmodel = 'a/b'\n"),
        ("x = '''\nmodel = 1\n'''\nmodel = 'a/b'\n", "x = '''\nmodel = 1\n'''\nmodel = \"off\"\n"),
    ],
)
def test_every_other_byte_stays(recall, config, before, after):
    config.write_bytes(before.encode())
    assert recall("model", "off").returncode == 0
    assert config.read_bytes() == after.encode()


def test_a_link_and_the_mode_stay(recall, config, home):
    target = write(home, {"dotfiles.toml": "budget = 9\n"}) / "dotfiles.toml"
    target.chmod(0o640)
    mode = stat.S_IMODE(target.stat().st_mode)
    config.symlink_to(target)
    recall("model", "off")
    assert (config.is_symlink(), stat.S_IMODE(target.stat().st_mode)) == (True, mode)
    assert target.read_text() == 'model = "off"\nbudget = 9\n'


@pytest.mark.parametrize(
    ("text", "mode", "cause"),
    [("\n[open\n", 0o600, "config.toml:2: "), ("[model]\n", 0o600, "cannot be set"), ("", 0o400, "is read-only")],
)
def test_a_file_that_cannot_be_changed_is_refused_before_a_download(run, hub, config, text, mode, cause):
    config.write_text(text)
    config.chmod(mode)
    result = run("model", "multilingual")
    assert (result.returncode, config.read_text(), hub.requests) == (2, text, [])
    assert cause in result.stderr


def test_what_overrides_the_file_is_named(recall, monkeypatch):
    assert "overrides" not in recall("model", "off").stdout
    monkeypatch.setenv("RECALL_MODEL", "acme/small")
    assert "RECALL_MODEL overrides that with acme/small" in recall("model", "off").stdout


async def test_an_editor_is_told_once_and_only_while_no_model_is_chosen(start, home):
    editor = await start(options={"model": DEFAULT_MODEL})
    await editor.idle()
    assert editor.notices == []
    assert "the editor's setting" in (await editor.command("recall.model", {"name": "off"}))["message"]
    Path(os.environ["RECALL_CONFIG_DIR"], "config.toml").unlink()
    editor.configure(model=None)
    [notice] = await until(lambda: editor.notices)
    assert (OFFER in notice.message, [one.command for one in notice.remedies]) == (True, ["model multilingual"])
    later = await start()
    await later.idle()
    assert later.notices == []
    assert any(OFFER in note for note in (await later.command("recall.status"))["notes"])


async def test_an_editor_judges_each_project_as_it_comes(start, home, root):
    english = write(root.parent / "english", {".git/HEAD": ""})
    write(claude_folder(home, english), topics_of(*[ENGLISH] * 20))
    editor = await start(folder=english)
    await editor.idle()
    assert editor.notices == []
    editor.add_folder(root)
    assert OFFER in (await until(lambda: editor.notices))[0].message


async def test_a_server_answers_while_it_downloads_and_others_follow(start, hub, config):
    editor, other = await start(), await start()
    hub.fault = "error"
    with pytest.raises(JsonRpcException, match="the small model still works"):
        await editor.command("recall.model", {"name": "multilingual"})
    hub.fault, hub.requests = "silent", []
    choosing = asyncio.create_task(editor.command("recall.model", {"name": "multilingual"}))
    await until(lambda: hub.requests)
    assert ((await editor.command("recall.status"))["model"]["name"], config.exists()) == (DEFAULT_MODEL, False)
    hub.speaks.set()
    assert (await choosing)["message"].startswith(f"The model is now {MULTILINGUAL_MODEL}")
    for one in editor, other:
        await until(lambda one=one: one.statuses and one.statuses[-1].model == "downloaded")
        assert (await one.command("recall.status"))["model"]["name"] == MULTILINGUAL_MODEL


async def test_a_cancelled_download_leaves_the_settings_alone(start, hub, config):
    editor, hub.fault = await start(), "silent"
    params = types.ExecuteCommandParams("recall.model", [{"name": "multilingual"}])
    send = editor.client.protocol.send_request_async
    choosing = asyncio.create_task(send(types.WORKSPACE_EXECUTE_COMMAND, params, msg_id="choosing"))
    await until(lambda: hub.requests)
    editor.client.cancel_request(types.CancelParams("choosing"))
    with pytest.raises(JsonRpcException):
        await choosing
    hub.speaks.set()
    await editor.command("recall.model", {"name": "off"})
    await until(lambda: [*Path(os.environ["HF_HOME"]).rglob("*.onnx")])
    await editor.idle()
    assert config.read_text() == 'model = "off"\n'
