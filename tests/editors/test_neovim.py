"""Runs the Lua tests of `client-nvim/tests`, each in a headless Neovim of its own, against the real server."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from recall_ls.search.embedding.files import DEFAULT_MODEL, on_disk
from tests.support.files import WORKING, write
from tests.support.hub import stand_in_hub
from tests.support.languages import PORTUGUESE
from tests.support.program import PROGRAM

pytestmark = pytest.mark.slow

REPOSITORY = Path(__file__).resolve().parents[2]
LUA_TESTS = REPOSITORY / "client-nvim" / "tests"
WITH_SERVER = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])


def names_in(file: Path) -> list[str]:
    return re.findall(r"^t\.test\(['\"](.+)['\"], function", file.read_text(encoding="utf-8"), re.MULTILINE)


CASES = [
    pytest.param(file.name, name, id=f"{file.stem.removesuffix('_spec')}: {name}")
    for file in sorted(LUA_TESTS.glob("*_spec.lua"))
    for name in names_in(file)
]


def is_recent(program: str) -> bool:
    output = subprocess.run([program, "--version"], capture_output=True, text=True, check=False).stdout
    version = re.match(r"NVIM v(\d+)\.(\d+)", output)
    return version is not None and (int(version[1]), int(version[2])) >= (0, 11)


@pytest.fixture(scope="session")
def nvim() -> str:
    editors = Path(os.environ.get("RECALL_EDITORS") or REPOSITORY / ".tools" / "editors").absolute()
    for program in (shutil.which("nvim", path=editors / "bin"), shutil.which("nvim")):
        if program and is_recent(program):
            return program
    reason = f"Neovim 0.11 or later is neither in {editors / 'bin'} nor on PATH"
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture
def run_lua(nvim, tmp_path):
    project = tmp_path / "my project"
    (project / ".git").mkdir(parents=True)

    def run(file: str, name: str, **env: str) -> None:
        options = ["--headless", "--clean", "-n", "--cmd", "set noloadplugins"]
        command = [nvim, *options, "-l", LUA_TESTS / "run.lua", LUA_TESTS / file, name]
        result = subprocess.run(
            command,
            cwd=project,
            env=os.environ | {"RECALL_STATE_DIR": str(tmp_path / "state")} | env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=1200,
            check=False,
        )
        if result.returncode != 0 or result.stdout != "passed":
            pytest.fail(f"{name}\n{result.stderr}", pytrace=False)

    return run


@pytest.mark.parametrize(("file", "name"), CASES)
def test_plugin(run_lua, file, name):
    run_lua(file, name, PATH=WITH_SERVER)


@pytest.mark.parametrize("name", names_in(LUA_TESTS / "model_steps.lua"))
def test_with_the_model(run_lua, tmp_path, monkeypatch, name):
    monkeypatch.delenv("RECALL_MODEL")
    if on_disk(DEFAULT_MODEL) is None:
        subprocess.run([*PROGRAM, "search", "download"], cwd=write(tmp_path / "store", {WORKING: "- a\n"}), check=False)
    run_lua("model_steps.lua", name, PATH=WITH_SERVER, MODEL=DEFAULT_MODEL)


def test_the_offer_of_the_multilingual_model(run_lua, tmp_path, monkeypatch):
    monkeypatch.delenv("RECALL_MODEL")
    with stand_in_hub(monkeypatch, tmp_path) as hub:
        hub.fault = "error"
        run_lua("offer_steps.lua", "is offered, and fails", PATH=WITH_SERVER, TEXT=PORTUGUESE)
        hub.fault = ""
        run_lua("offer_steps.lua", "is turned on", PATH=WITH_SERVER)


def test_install_survives_interruptions_and_updates(run_lua, tmp_path):
    clone = tmp_path / "a clone"
    for folder in ("client-nvim", "server"):
        shutil.copytree(REPOSITORY / folder, clone / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(REPOSITORY / file, clone)

    # This Python has to be found by its name, though `recall` may lie beside it.
    folders = [folder for folder in os.get_exec_path() if not shutil.which("recall", path=folder)]
    if os.name == "posix":
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin" / "python3").symlink_to(Path(sys.executable).resolve())
        folders.insert(0, str(tmp_path / "bin"))

    def step(name: str) -> None:
        run_lua("install_steps.lua", name, PATH=os.pathsep.join(folders), RECALL_PLUGIN=str(clone / "client-nvim"))

    step("quit during an install")
    step("install and use")
    step("quit during an install")

    package = clone / "server" / "recall_ls" / "__init__.py"
    package.write_text(re.sub(r'__version__ = ".*"', '__version__ = "99.0.0"', package.read_text()))
    step("run the updated server")

    with (clone / "pyproject.toml").open("a") as pyproject:
        pyproject.write("[unfinished\n")
    step("keep working when the requirements change and an install fails")
