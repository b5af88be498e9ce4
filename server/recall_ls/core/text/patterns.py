"""Patterns for paths, as in `.gitignore`."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from unicodedata import normalize


@lru_cache(maxsize=4096)
def path_matcher(patterns: tuple[str, ...]) -> Callable[[str], bool | None]:
    """Says of a relative path with slashes whether the patterns take it in. None if none of them speaks of it."""
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines([])
    for pattern in patterns:
        with suppress(ValueError):  # As in git, a malformed pattern matches nothing.
            spec += GitIgnoreSpec.from_lines([normalize("NFC", pattern.removeprefix("./"))])
    return lambda name: spec.check_file(normalize("NFC", name)).include  # macOS decomposes the accents of names.
