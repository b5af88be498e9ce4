"""What a set-up is made of. Planning changes nothing, and raises `RecallError` for what a step could not do."""

import sys
from collections.abc import Callable
from typing import NamedTuple

PROGRAM = sys.executable, "-P", "-m", "recall_ls"
"""Starts this installation whatever is on PATH. `-P` keeps a project's modules out."""


class Step(NamedTuple):
    preview: str
    """One line, such as "Run `claude plugin install recall@recall-ls`"."""
    take: Callable[[], object]
