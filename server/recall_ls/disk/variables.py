"""The environment variables that hosts read. In the resident process they are those of the call at hand."""

import os
from collections.abc import Mapping
from contextvars import ContextVar

_of_caller: ContextVar[Mapping[str, str]] = ContextVar("variables")


def take(variables: Mapping[str, str]) -> None:
    """They hold for the rest of this thread, and wherever its context is copied to."""
    _of_caller.set(variables)


def variable(name: str) -> str:
    return _of_caller.get(os.environ).get(name, "").strip()
