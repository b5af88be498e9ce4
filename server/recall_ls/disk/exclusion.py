"""The setting `exclude`."""

from collections.abc import Sequence
from pathlib import Path

from recall_ls.core.text.patterns import path_matcher


def is_excluded(path: Path, patterns: tuple[str, ...], bases: Sequence[Path]) -> bool:
    """Whether `.gitignore` patterns exclude `path`, as seen from the first of `bases` from which one matches."""
    if not patterns:
        return False
    verdict = path_matcher(patterns)
    verdicts = (verdict(path.relative_to(base).as_posix()) for base in bases if path.is_relative_to(base))
    return next((excluded for excluded in verdicts if excluded is not None), False)
