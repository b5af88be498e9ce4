"""Topic folders made of strings, for the tests beside this file."""

from pathlib import Path

from recall_ls.core.text.edits import apply_edits
from recall_ls.core.topics.check import check_topic_file
from recall_ls.core.topics.folder import Host, TopicFile, TopicFolder

TOP = Path("/memory").absolute()


def topic(name="tea", body="Green, no sugar.\n"):
    return f"---\nname: {name}\ntopic: {name}\ndescription: About {name}\n---\n{body}"


def folder_with(files, host=Host.CLAUDE_CODE, encoding="utf-8", excluded=()):
    """The files are the newer, the later they come."""
    made = [TopicFile(TOP / name, text, encoding, time) for time, (name, text) in enumerate(files.items())]
    return TopicFolder(TOP, host, {file.path: file for file in made}, frozenset(TOP / name for name in excluded))


def findings_in(folder, name, outside=(), windows=False):
    return check_topic_file(folder, folder.files[TOP / name], exists=lambda path: path in outside, windows=windows)


def check(text, host=Host.CLAUDE_CODE, encoding="utf-8", windows=False):
    """The findings on `tea.md`, which is in the index."""
    folder = folder_with({"MEMORY.md": "- [Tea](tea.md)\n", "tea.md": text}, host, encoding)
    return findings_in(folder, "tea.md", windows=windows)


def placed(findings):
    """Each code, with its line as people count."""
    return [(finding.code, finding.span.line + 1) for finding in findings]


def fixed(text, finding):
    (fix,) = finding.fixes
    return apply_edits(text, fix.edits)
