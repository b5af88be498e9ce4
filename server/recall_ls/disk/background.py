"""Leaves slow work to another process of ours, which outlives this one."""

import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path


def spawn(flags: Sequence[str], folder: Path, memories: Sequence[Path]) -> None:
    """It shares no stream with ours, or the host would wait for it. `-P` keeps a project's modules out."""
    command = [sys.executable, "-P", "-m", "recall_ls", "hook", *flags, "--root", str(folder)]
    command += (f"--memories={one}" for one in memories)
    nowhere = subprocess.DEVNULL
    with suppress(OSError):
        subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)
