"""A temporary project with a home of its own, so that no benchmark reads or writes the user's."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

os.environ.setdefault("HF_HOME", str(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "huggingface"))
"""The model is shared, so that it is downloaded once."""


@contextmanager
def sandbox() -> Iterator[Path]:
    """An empty folder for the project. The processes that are started from now on have their home beside it."""
    with tempfile.TemporaryDirectory() as folder:
        home, project = Path(folder).resolve() / "home", Path(folder).resolve() / "project"
        home.mkdir()
        project.mkdir()
        os.environ.update(HOME=str(home), RECALL_CACHE_DIR=str(home / "cache"), RECALL_STATE_DIR=str(home / "state"))
        os.environ.pop("CLAUDE_CONFIG_DIR", None)
        yield project
