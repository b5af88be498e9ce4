"""Patterns for paths, as in `.gitignore`."""

import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from unicodedata import normalize

# A name such as `[[...slug]]` makes Python warn of the expression that pathspec builds from it.
warnings.filterwarnings("ignore", category=FutureWarning, module="pathspec")


@lru_cache(maxsize=4096)
def path_matcher(patterns: tuple[str, ...]) -> Callable[[str], bool | None]:
    """Says of a relative path with slashes whether the patterns take it in. None if none of them speaks of it."""
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines([])
    for pattern in patterns:
        with suppress(ValueError, re.error):  # As in git, a malformed pattern matches nothing.
            spec += GitIgnoreSpec.from_lines([normalize("NFC", pattern.removeprefix("./"))])
    return lambda name: spec.check_file(normalize("NFC", name)).include  # macOS decomposes the accents of names.


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """The names, in NFC, that one pattern takes in. Its longest literal part rules most of them out cheaply."""
    literal = _longest_literal(pattern)
    return [name for name in names if literal in name and path_matcher((pattern,))(name)]


@lru_cache(maxsize=16_384)
def _longest_literal(pattern: str) -> str:
    parts = re.split(r"\[.*\]|[*?\\]", normalize("NFC", pattern.removeprefix("./")))
    return max((part.strip("/") for part in parts), key=len)


def is_malformed(pattern: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        return all(one.include is None for one in GitIgnoreSpec.from_lines([pattern.removeprefix("./")]).patterns)
    except (ValueError, re.error):
        return True


def escaped(name: str) -> str:
    """A path as a pattern in which nothing is a wildcard. `?` stands for white space that a header would not keep."""
    return re.sub(r"[^\S ]|(?<!\S) | (?!\S)", "?", re.sub(r"[\\*?\[\]{}]|^[!#]", r"\\\g<0>", name))
