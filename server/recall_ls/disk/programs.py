"""Finds and runs other programs."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from recall_ls.core.errors import RecallError
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import clipped

_MOST_SECONDS = 120


def find_program(name: str) -> Path | None:
    """A relative result would be a file of the current folder, which Windows searches first."""
    return Path(found) if (found := shutil.which(name)) and Path(found).is_absolute() else None


def run(program: Path, arguments: Sequence[str], cwd: Path, variables: Mapping[str, str] = {}, given: str = "") -> str:
    """Gives its standard output. If it fails, the error ends with its last lines."""
    command = " ".join([program.stem, *arguments])
    try:
        done = subprocess.run(
            [program, *arguments],
            cwd=cwd,
            env={**os.environ, **variables},
            input=given,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_MOST_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise RecallError(f"`{command}` did not end within {_MOST_SECONDS} seconds.") from None
    except OSError as error:
        raise RecallError(f"{program} cannot be run: {error.strerror}.") from None
    if done.returncode:
        said = " ".join(" ".join(mask_secrets(done.stderr.strip() or done.stdout).splitlines()[-5:]).split())
        raise RecallError(f"`{command}` failed with exit code {done.returncode}. {clipped(said, 500)}".strip())
    return done.stdout


def version_of(program: Path, moved_by: str) -> tuple[int, ...]:
    """Some assistants write to their folder even for this, so the variable `moved_by` gives them a temporary one."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        said = run(program, ["--version"], Path(folder), {moved_by: folder})
    if not (found := re.search(r"(\d+)\.(\d+)\.(\d+)", said)):
        raise RecallError(f"`{program} --version` gives no version.")
    return tuple(map(int, found.groups()))
