"""Every command that writes, each with a store that gives it work in several files."""

import json
import os
import re
import shutil
from contextlib import chdir
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from click.testing import CliRunner

from recall_ls.program import recall
from tests.support.files import ARCHIVE, CONFIG, ID, INBOX, METADATA, WORKING, A, B, C, D, write
from tests.support.folder import FILES, INDEX, memory

PEOPLE = "memory/registers/people.md"
LINKED = "memory/registers/linked.md"
_OLD = {"created_at": "2020-01-01", "last_reviewed_at": "2020-01-01", "status": "active", "note": ["ours"]}
_ORPHAN = "tr9999999999"


class Job(NamedTuple):
    command: str
    files: dict
    stdin: str = ""
    first: str = ""
    """A command that sets it up."""
    then: tuple = ()
    """The name and the text of each file that changes after that command, outside the memory."""
    stages: tuple = ()
    """The inputs that do only its first parts. A job of several parts may stop after each."""


def _metadata(**records):
    return json.dumps({key: _OLD | fields for key, fields in (records | {_ORPHAN: {"pinned": True}}).items()})


_TAGGED = {
    WORKING: f"# Now\n- one ^{A}\n- **status**: open\n- two ^{B}\n",
    PEOPLE: f"- three ^{C}\r\n- four ^{D}".encode("utf-16"),
    METADATA: _metadata(**{A: {"tier": "working"}, B: {"tier": "working", "pinned": True}, C: {"tier": "register"}}),
}
FOLDER = ".claude/memory"
_TOPICS = {f"{FOLDER}/{name}": text for name, text in FILES.items()}
_LONG = {f"{FOLDER}/MEMORY.md": INDEX.replace("how to brew it", "brewing. " + "Slowly. " * 40)}
_SECTIONS = {
    f"{FOLDER}/MEMORY.md": f"{INDEX}- Cups are upstairs\n",
    f"{FOLDER}/tea.md": FILES["tea.md"] + "\n## Water\nSoft, as [said](#water)[^1].\n\n[^1]: By Ann.\n",
    f"{FOLDER}/sugar.md": FILES["sugar.md"] + "\n## Water\nNone[^1].\n\n[^1]: By Bob.\n",
    f"{FOLDER}/milk.md": "Not in [tea](tea.md#water).\n",
}
_STRANDED = {
    "old/MEMORY.md": "- [Cups](cups.md)\n- [Tea](tea.md)\n",
    "old/cups.md": "Upstairs.\n",
    "old/tea.md": "Assam.\n",
}
_CUPS = {"old/MEMORY.md": "- [Cups](cups.md)\n", "old/cups.md": "Upstairs.\n"}
_MOVED_CUPS = ("old/MEMORY.md", "- [Cups](cups.md): where they are\n"), ("old/cups.md", "Downstairs.\n")
_ADOPT = f"adopt old --yes --memories {FOLDER}"
_PLAIN_TEA = memory("tea", "Sencha.\n")
_UNTIDY = {
    f"{FOLDER}/MEMORY.md": f"{INDEX}- [Gone](gone.md)\n\n## Jars\n" + "".join(f"- Jar {n}\n" for n in range(180)),
    f"{FOLDER}/tea.md": FILES["tea.md"].replace("All about tea", "The tasting is finished"),
}
_DRIFTED = f"tr-{A[2:]}"
JOBS = {
    "first init-ids": Job("init-ids --yes", {WORKING: "- one\n"}),
    "init-ids": Job("init-ids --yes", _TAGGED | {WORKING: f"- one\r\n- two ^{B}", "elsewhere/linked.md": "- five\n"}),
    "migrate": Job(
        "migrate --yes",
        {WORKING: f"- one ^{_DRIFTED}\n", PEOPLE: f"- see ^{_DRIFTED} ^{C}\n", METADATA: _metadata(**{_DRIFTED: {}})},
    ),
    "check --fix": Job(
        "check --fix --yes --memories topics topics",
        {
            "topics/MEMORY.md": "# Index\n- [Tea](tea.md)\n",
            "topics/tea.md": _PLAIN_TEA,
            "topics/tea (conflicted copy).md": _PLAIN_TEA + "Assam in winter.\n",
            "topics/deploys.md": "---\nname: Deploys\ndescription: Deploys: ask first\n---\nWords.\n",
        },
    ),
    "keep": Job(f"keep {A}", _TAGGED),
    "pin": Job(f"pin {A} {D}", _TAGGED),
    "unpin": Job(f"unpin {B}", _TAGGED),
    "mute": Job(f"mute {A}", _TAGGED),
    "snooze": Job(f"snooze {A}", _TAGGED),
    "supersede": Job(f"supersede {C}", _TAGGED),
    "demote": Job(f"demote {A}", _TAGGED | {INBOX: "# Inbox\n\n- waiting"}),
    "archive": Job(f"archive {A} {C}", _TAGGED),
    "maintain": Job(
        "maintain",
        _TAGGED | {CONFIG: "budget = 1", ARCHIVE: "# Archive\n", PEOPLE: f"- three ^{C}\n"},
        stdin="d\na\ny\n",
    ),
    "promote": Job(f"promote {C}", _TAGGED),
    "remember an entry": Job("remember 'Cups are upstairs'", _TAGGED),
    "forget entries": Job(f"forget {A} {C} --yes", _TAGGED),
    "undo a move": Job("undo --yes", _TAGGED, first=f"archive {A}"),
    "remember a topic": Job(f"remember 'Cups are upstairs' --to {FOLDER}", _TOPICS),
    "rename": Job(f"rename {FOLDER}/tea.md chai", _TOPICS),
    "merge": Job("merge tea --into sugar --yes", _TOPICS | _SECTIONS),
    "extract": Job("extract tea.md:8 --yes", _TOPICS | _SECTIONS),
    "extract from an index": Job("extract MEMORY.md:4 --yes", _TOPICS | _SECTIONS),
    "undo a merge": Job("undo --yes", _TOPICS | _SECTIONS, first="merge tea --into sugar --yes"),
    "triggers": Job(
        "triggers --from - --yes", _TOPICS, stdin='{"tea": {"paths": ["pots/**"]}, "sugar": {"words": ["guests"]}}'
    ),
    "demote a topic": Job("demote tea", _TOPICS),
    "archive a topic": Job("archive tea", _TOPICS),
    "promote a topic": Job("promote tea", _TOPICS, first="archive tea"),
    "supersede a topic": Job("supersede tea", _TOPICS),
    "trim": Job("trim tea", _TOPICS | _LONG),
    "forget a topic": Job("forget tea --yes", _TOPICS),
    "purge a topic": Job("forget tea --purge --yes", _TOPICS),
    "adopt": Job(_ADOPT, _TOPICS | _STRANDED),
    "adopt again": Job(_ADOPT, _TOPICS | _CUPS, first=_ADOPT, then=_MOVED_CUPS),
    "restore a topic": Job("restore tea --yes", _TOPICS, first="forget tea --yes"),
    "restore a text": Job("restore tea --yes", _TOPICS | _LONG, first="trim tea"),
    "restore an entry": Job(f"restore {B} --yes", _TAGGED, first=f"forget {B} --yes"),
    "remove": Job("remove MEMORY.md:4", _TOPICS | {f"{FOLDER}/MEMORY.md": f"{INDEX}- [Gone](gone.md)\n"}),
    "review topics": Job("maintain", _TOPICS | _UNTIDY, stdin="v\ne\na\ny\n", stages=("n\ne\nn\ny\n", "v\ne\nn\ny\n")),
    "undo a rename": Job("undo --yes", _TOPICS, first="rename tea chai"),
}


def lay_out(root, files):
    """Makes `root` hold these files and no others. They are private, and `elsewhere/linked.md` is a register."""
    shutil.rmtree(root)
    shutil.rmtree(os.environ["RECALL_STATE_DIR"], ignore_errors=True)
    (root / ".git").mkdir(parents=True)
    write(root, files)
    for name in files:
        (root / name).chmod(0o640)
    if "elsewhere/linked.md" in files:
        (root / LINKED).symlink_to(root / "elsewhere/linked.md")


def run(root, command, stdin=""):
    """Runs the command line in this process. An exception that would be a traceback is raised."""
    with chdir(root):
        return CliRunner().invoke(recall, command, input=stdin, catch_exceptions=False)


def state(root):
    """From each file to its mode and content, with what differs from run to run made alike: new IDs and times."""
    found, new_ids = {}, {}
    for folder, _, names in os.walk(root):
        for path in (root / folder / name for name in names):
            name = re.sub(r"\.recall-\w+", ".recall-", path.relative_to(root).as_posix())
            content = f"link to {path.readlink()}" if path.is_symlink() else _text(path.read_bytes(), new_ids)
            found[name] = path.lstat().st_mode, content
    for name in found.keys() & {METADATA, f"{FOLDER}/.recall/topics.json"}:
        found[name] = found[name][0], _records(found[name][1], new_ids)
    return found


def _text(data, new_ids):
    text = data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8", "replace")
    for line in text.splitlines():
        if (found := ID.search(line)) and found[1] not in (A, B, C, D):
            new_ids[found[1]] = f"the ID of {line[: found.start()]}"
            text = text.replace(f"^{found[1]}", "^new")
    return text


def _records(text, new_ids):
    def in_days(found):
        return f"in {round((datetime.fromisoformat(found[0]) - datetime.now(UTC)) / timedelta(days=1))} days"

    try:
        records = json.loads(re.sub(r"[\d-]{10}T[\d:]{8}Z", in_days, text))
    except ValueError:
        return text
    return {new_ids.get(key, key): record for key, record in records.items()}
