"""Every rule, found by listing this package, and how they are run."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from recall_ls.core import rules
from recall_ls.core.findings import Finding
from recall_ls.core.markdown.document import Chunk, per_chunk
from recall_ls.core.memory.file import MemoryFile, Role
from recall_ls.core.memory.records import Records
from recall_ls.core.plans.fixes import Fix
from recall_ls.core.rules.definition import Context, Rule, Site

_names = [found.name for found in walk_packages(rules.__path__, f"{rules.__name__}.") if found.name != __name__]
RULES = {one.code: one for name in _names for one in vars(import_module(name)).values() if isinstance(one, Rule)}


def check_file(file: MemoryFile, context: Context) -> list[Finding]:
    """With each rule's own severity, and in no order."""
    by_chunk, by_file, by_collection = _rules_for(file.role)
    key = context.collection.host, context.collection.tuning, context.windows
    if (known := file.memo.get(check_file)) is None or known[0] != key:
        known = file.memo[check_file] = key, [finding for rule in by_file for finding in rule.check(file, context)]
    findings: list[Finding] = [*known[1]]
    for line, chunk, _ in file.document.sections if by_chunk else ():
        findings += [finding.moved(line) for finding in _check_chunk(chunk, by_chunk, context.collection.records)]
    for rule in by_collection:
        findings += rule.check(file, context)
    for code in dict.fromkeys(finding.code for finding in known[1]):
        if adjust := RULES[code].adjust:
            findings = adjust(file, findings)
    return findings


def fixes_of(finding: Finding, file: MemoryFile, context: Context) -> list[Fix]:
    return list(finding.fixes(Site(file, finding.span, context))) if finding.fixes else []


@cache
def _rules_for(role: Role) -> list[tuple[Rule, ...]]:
    kinds = "chunk", "file", "collection"
    return [tuple(rule for rule in RULES.values() if role in rule.roles and rule.reads == reads) for reads in kinds]


@per_chunk
def _check_chunk(chunk: Chunk, chunk_rules: tuple[Rule, ...], records: Records) -> list[Finding]:
    return [finding for rule in chunk_rules for finding in rule.check(chunk, records)]
