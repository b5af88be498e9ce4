"""The setting `exclude`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize


def is_excluded(path: Path, patterns: tuple[str, ...], bases: Sequence[Path]) -> bool:
    """Whether `.gitignore` patterns exclude `path`, as seen from the first of `bases` from which one matches."""
    if not patterns:
        return False
    verdict = _matcher(patterns)
    verdicts = (verdict(path.relative_to(base).as_posix()) for base in bases if path.is_relative_to(base))
    return next((excluded for excluded in verdicts if excluded is not None), False)


@lru_cache(maxsize=16)
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool | None]:
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines([])
    for pattern in patterns:
        with suppress(ValueError):  # As in git, a malformed pattern matches nothing.
            spec += GitIgnoreSpec.from_lines([normalize("NFC", pattern.removeprefix("./"))])
    return lambda name: spec.check_file(normalize("NFC", name)).include  # macOS decomposes the accents of names.
