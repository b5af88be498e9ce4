"""Every rule, found by listing this package, and how they are run."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from heapq import merge
from importlib import import_module
from operator import attrgetter
from pkgutil import walk_packages

from recall_ls.core import rules
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.files.records import Records
from recall_ls.core.findings import Finding, Severity
from recall_ls.core.fixes import Fix
from recall_ls.core.markdown.document import Chunk, memoized
from recall_ls.core.rules.definition import Context, Rule, Site

_names = [found.name for found in walk_packages(rules.__path__, f"{rules.__name__}.") if found.name != __name__]
RULES = {one.code: one for name in _names for one in vars(import_module(name)).values() if isinstance(one, Rule)}
_span = attrgetter("span")


def check_file(file: MemoryFile, context: Context) -> Iterable[Finding]:
    """With each rule's own severity, and in file order. A file can have millions, so each is made when it is taken."""
    by_chunk, by_file, by_collection = _rules_for(file.role)
    key = context.collection.host, context.collection.tuning, context.windows
    if (known := file.memo.get(check_file)) is None or known[0] != key:
        work = partial(sorted, (finding for rule in by_file for finding in rule.check(file, context)), key=_span)
        known = file.memo[check_file] = (
            key,
            file.worked_out("findings", work, repr(key[1:])),
        )
    streams: list[Iterable[Finding]] = [known[1]]
    if by_chunk:
        streams.append(_check_chunks(file, by_chunk, context.collection.records))
    for rule in by_collection:
        streams.append(rule.check(file, context) if rule.in_order else sorted(rule.check(file, context), key=_span))
    streams = list(filter(None, streams))
    findings: Iterable[Finding] = merge(*streams, key=_span) if streams else ()
    for code in dict.fromkeys(finding.code for finding in known[1]):
        if adjust := RULES[code].adjust:
            findings = adjust(file, findings)
    is_hosts = context.collection.host.is_read_only and file.path in context.collection.files
    return map(_for_information, findings) if is_hosts else findings


def _for_information(finding: Finding) -> Finding:
    """Only the host can mend the file."""
    severity = Severity.HINT if finding.severity is Severity.HINT else Severity.INFORMATION
    return finding._replace(severity=severity, fixes=None)


def fixes_of(finding: Finding, file: MemoryFile, context: Context) -> list[Fix]:
    return list(finding.fixes(Site(file, finding.span, context))) if finding.fixes else []


@cache
def _rules_for(role: Role) -> list[tuple[Rule, ...]]:
    kinds = "chunk", "file", "collection"
    return [tuple(rule for rule in RULES.values() if role in rule.roles and rule.reads == reads) for reads in kinds]


def _check_chunks(file: MemoryFile, chunk_rules: tuple[Rule, ...], records: Records) -> Iterator[Finding]:
    for line, chunk, _ in file.document.sections:
        for finding in _check_chunk(chunk, chunk_rules, records):
            yield finding.moved(line)


@memoized
def _check_chunk(chunk: Chunk, chunk_rules: tuple[Rule, ...], records: Records) -> list[Finding]:
    return sorted([finding for rule in chunk_rules for finding in rule.check(chunk, records)], key=_span)
