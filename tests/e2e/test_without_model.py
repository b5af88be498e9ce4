"""Systems that onnxruntime has no wheel for."""

import json
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.files import WORKING, write

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]


@pytest.mark.parametrize(
    ("system", "has_wheel"),
    [
        ("linux x86_64 CPython 3.11", True),
        ("linux aarch64 CPython 3.14", True),
        ("darwin arm64 CPython 3.14", True),
        ("darwin x86_64 CPython 3.13", True),
        ("win32 AMD64 CPython 3.14", True),
        ("win32 ARM64 CPython 3.13", True),
        ("darwin x86_64 CPython 3.14", False),
        ("linux x86_64 CPython 3.15", False),
        ("linux x86_64 PyPy 3.11", False),
        ("linux armv7l CPython 3.11", False),
        ("win32 x86 CPython 3.13", False),
        ("freebsd14 amd64 CPython 3.11", False),
    ],
)
def test_the_models_libraries_are_asked_for_only_where_they_can_be_had(system, has_wheel):
    names = "sys_platform", "platform_machine", "platform_python_implementation", "python_version"
    environment = dict(zip(names, system.split(), strict=True))
    requirements = map(Requirement, PROJECT["dependencies"])
    left_out = {one.name for one in requirements if one.marker and not one.marker.evaluate(environment)}
    assert left_out & {"onnxruntime", "tokenizers"} == (set() if has_wheel else {"onnxruntime", "tokenizers"})


@pytest.mark.parametrize("library", ["onnxruntime", "tokenizers"])
def test_without_them_recall_goes_by_keywords_and_status_says_why(recall, root, tmp_path, monkeypatch, library):
    write(tmp_path, {"site/sitecustomize.py": f"import sys; sys.modules['{library}'] = None"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.delenv("RECALL_MODEL")
    write(root, {WORKING: "- We ship on Tuesdays\n"})

    result = recall("search", "shipping", "--json")
    answer = json.loads(result.stdout)
    assert (answer["mode"], [hit["text"] for hit in answer["hits"]]) == ("keyword", ["We ship on Tuesdays"])
    assert result.stderr == ""
    assert f"keywords only, because {library} is not installed" in recall("status").stdout
