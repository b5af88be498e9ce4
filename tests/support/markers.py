"""Fixtures of several files in one string, with the findings that they must give marked in them."""

import re

from recall_ls.core.rules.registry import RULES
from tests.support.files import split, write
from tests.support.stores import check

MARKER = re.compile(r" *<< (.+)$", re.MULTILINE)


def expect(root, spec):
    """Requires exactly the findings that are marked `<< code`, or `<< code:severity` for another than the usual."""
    files = split(spec)
    write(root, {name: MARKER.sub("", text) for name, text in files.items()})
    marked = [
        (name, text.count("\n", 0, marker.start()) + 1, code)
        for name, text in files.items()
        for marker in MARKER.finditer(text)
        for code in marker[1].split()
    ]
    found = [(path.relative_to(root).as_posix(), one.span.line + 1, _label(one)) for path, one in check(root)]
    assert sorted(found) == sorted(marked)


def _label(finding):
    usual = finding.severity is RULES[finding.code].severity
    return finding.code if usual else f"{finding.code}:{finding.severity}"
