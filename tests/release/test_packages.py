"""The wheel and the source archive, built as `scripts/build` builds them."""

import filecmp
import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from recall_ls import __version__

pytestmark = pytest.mark.slow

REPOSITORY = Path(__file__).resolve().parents[2]
WHEEL = f"recall_ls-{__version__}-py3-none-any.whl"
SOURCES = f"recall_ls-{__version__}"


def python(*arguments, cwd, **variables):
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files if path.name != ".DS_Store"}


def checksums(path):
    with zipfile.ZipFile(path) as wheel:
        return {one.filename: one.CRC for one in wheel.infolist()}


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    python("-m", "hatchling", "build", "--directory", folder, cwd=REPOSITORY)
    with tarfile.open(folder / f"{SOURCES}.tar.gz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python has it from 3.11.4.
        archive.extractall(folder)
    return folder


def test_the_installed_wheel_runs_outside_the_checkout_and_has_the_whole_plugin(dist, tmp_path):
    site = tmp_path / "site"
    python("-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "-t", site, dist / WHEEL, cwd=tmp_path)

    installed = files_in(site / "recall_ls")
    assert installed == files_in(REPOSITORY / "server/recall_ls")
    hidden = {"plugin/.claude-plugin/plugin.json", "plugin/.codex-plugin/plugin.json", "plugin/.mcp.json"}
    assert hidden <= installed.keys()

    found = python("-c", "import recall_ls; print(recall_ls.__file__)", cwd=tmp_path, PYTHONPATH=str(site))
    assert Path(found.strip()).is_relative_to(site)
    assert __version__ in python("-m", "recall_ls", "--version", cwd=tmp_path, PYTHONPATH=str(site))


def test_the_source_archive_builds_the_same_wheel(dist, tmp_path):
    python("-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=dist / SOURCES)
    assert checksums(tmp_path / WHEEL) == checksums(dist / WHEEL)  # A failure here names the files.
    assert filecmp.cmp(tmp_path / WHEEL, dist / WHEEL, shallow=False)


def test_neither_package_tells_where_or_by_whom_it_was_built(dist):
    with zipfile.ZipFile(dist / WHEEL) as wheel:
        contents = {name: wheel.read(name) for name in wheel.namelist()} | files_in(dist / SOURCES)
    package = os.fsencode(REPOSITORY / "server" / "recall_ls")
    assert [name for name, content in contents.items() if package in content or name.endswith(".pyc")] == []
    with tarfile.open(dist / f"{SOURCES}.tar.gz") as archive:
        assert {(member.uid, member.uname) for member in archive} == {(0, "")}
