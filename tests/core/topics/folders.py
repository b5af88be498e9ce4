"""Topic folders made of strings, for the tests beside this file."""

import secrets
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.findings import graded
from recall_ls.core.hosts import clacky, claude_code
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.collection import Collection
from recall_ls.core.operations import CreateFile
from recall_ls.core.rules.definition import Context
from recall_ls.core.rules.registry import check_file, fixes_of
from recall_ls.core.text.edits import apply_edits, insert

TOP = Path("/memory").absolute()
CLAUDE_CODE, CLACKY = claude_code.HOST, clacky.HOST


def topic(name="tea", body="Green, no sugar.\n"):
    return f"---\nname: {name}\ntopic: {name}\ndescription: About {name}\n---\n{body}"


def file_with(name, text, host=CLAUDE_CODE, encoding="utf-8", time=0):
    part = host.part_of(name) or host.layout[-1]
    return MemoryFile(TOP / name, part.tier, part.role, Content(text, encoding, time))


def folder_with(files, host=CLAUDE_CODE, encoding="utf-8", excluded=()):
    """The files are the newer, the later they come."""
    made = [file_with(name, text, host, encoding, time) for time, (name, text) in enumerate(files.items())]
    left_out = {TOP / name: file_with(name, "", host) for name in excluded}
    return Collection(Location(TOP, host), {file.path: file for file in made}, left_out)


def findings_in(folder, name, outside=(), windows=False):
    """Each has as its `fixes` those that can be applied to the text, planned."""
    file = folder.files[TOP / name]
    context = Context(
        replace(folder, exists=lambda path: path in outside), datetime.now(UTC), secrets.token_hex, windows
    )

    def planned(finding):
        for fix in fixes_of(finding, file, context):
            if not fix.obstacle and callable(fix.plan) and fix.title != "Keep it out of the index":
                (change,) = fix.plan().changes
                edits = (insert(0, 0, change.text),) if isinstance(change, CreateFile) else getattr(change, "edits", ())
                yield SimpleNamespace(automatic=fix.automatic, path=change.path, edits=edits, change=change)

    return [finding._replace(fixes=tuple(planned(finding))) for finding in graded(check_file(file, context), {})]


def check(text, host=CLAUDE_CODE, encoding="utf-8", windows=False):
    """The findings on `tea.md`, which is in the index."""
    folder = folder_with({"MEMORY.md": "- [Tea](tea.md)\n", "tea.md": text}, host, encoding)
    return findings_in(folder, "tea.md", windows=windows)


def placed(findings):
    """Each code, with its line as people count."""
    return [(finding.code, finding.span.line + 1) for finding in findings]


def fixed(text, finding):
    (fix,) = finding.fixes
    return apply_edits(text, fix.edits)
