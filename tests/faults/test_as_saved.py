"""Files as people save them give the clean file's result, or a message that names the cause."""

import json
import os
import re
import subprocess
import sys
import unicodedata

import pytest

from tests.faults.jobs import PEOPLE, lay_out, run
from tests.support.files import CONFIG, METADATA, WORKING, A, B, C, read, write

TOPIC = "topics/cafe.md"
CLEAN = {
    WORKING: f"# Café\n\n- Café opens at nine ^{A}\n- **owner**: Ops\n\n```\n- no entry\n```\n",
    PEOPLE: f"- The café has a terrace ^{B}\n- Pinned ^{C}\n",
    "memory/registers/café.md": "- excluded\n",
    METADATA: json.dumps(
        {
            A: {"last_reviewed_at": "2020-03-21T00:00:00Z"},
            B: {"last_reviewed_at": "2020-03-21T00:00:00Z"},
            C: {"last_reviewed_at": "2020-03-21T00:00:00Z", "pinned": True},
        },
        indent=2,
    ),
    CONFIG: 'budget = 2\nexclude = ["café.md"]\nattribute_labels = ["owner"]\n',
    TOPIC: "---\ntopic: Café deploys\ndescription: How the café goes to staging\n---\nAsk first.\n",
}
_KEYS = re.compile(r'\b(?:topic|description|budget|exclude|last_reviewed_at|pinned)(?=:| =|":)')
_DATE = "2020-03-21T00:00:00Z"

SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "no final line end": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "blank lines above": lambda text: f"\n\n{text}",
    "tabs": lambda text: re.sub(r"(?<=[:=]) | (?=\^tr)|  ", "\t", text),
    "a no-break space before an ID": lambda text: text.replace(" ^tr", "\xa0^tr"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "keys in capitals": lambda text: _KEYS.sub(lambda key: key[0].upper(), text),
    **{
        date: lambda text, date=date: text.replace(_DATE, date)
        for date in ("2020-03-21", "2020/3/21", "21 March 2020", "Mar 21, 2020", "2020-03-21 02:00:00+02:00")
    },
}


def answer(root, command):
    return json.loads(run(root, command).stdout)


def understanding(root):
    """What the commands make of the store, apart from white space and how accents are composed."""
    found = [
        sorted((one["path"], one["code"]) for one in answer(root, "check --format json .")["findings"]),
        [
            (one["id"], one["reason"], one["words"], one["days"])
            for one in answer(root, "maintain --json")["candidates"]
        ],
        sorted(
            (one["path"], one["id"] or "", one["text"].split()) for one in answer(root, "search cafe --json")["hits"]
        ),
        answer(root, "topic 'cafe staging' --json --memories topics")["markdown"].split(),
    ]
    return unicodedata.normalize("NFC", json.dumps(found, ensure_ascii=False))


@pytest.mark.parametrize("save", SAVINGS.values(), ids=SAVINGS)
def test_the_clean_files_result(root, save):
    clean = understanding(write(root, CLEAN))
    assert all(word in clean for word in ("over-budget", "pressure", "stale", "terrace", "Ask"))
    assert "untagged-entry" not in clean
    lay_out(root, {name: save(text) for name, text in CLEAN.items()})
    assert understanding(root) == clean


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        (WORKING, "- Café", "-\xa0Café", "followed by a no-break space"),
        (WORKING, "- Café", "-\tCafé", "followed by a tab"),
        (WORKING, "nine", "ni\0ne", "NUL bytes"),
        (METADATA, _DATE, "03/04/2020", "not a valid date"),
        (METADATA, "true", "true,", "line 11"),
        (METADATA, "{", "// Review state\n{", "line 1, column 1"),
        (CONFIG, "= 2", '= "2"', "must be a whole number"),
        (CONFIG, "= 2", "=\xa02", "line 1, column 9"),
        (TOPIC, "---", "# Title\n\n---", "header"),
        (TOPIC, "topic: ", "topic:\xa0", "colon"),
    ],
)
def test_a_message_that_names_the_cause(root, name, old, new, cause):
    write(root, CLEAN | {name: CLEAN[name].replace(old, new, 1)})
    findings = answer(root, "check --format json --memories topics")["findings"]
    assert [one for one in findings if cause in one["message"]], findings


@pytest.mark.skipif(sys.platform == "win32", reason="names are Unicode there")
def test_in_an_ascii_locale(root):
    write(root, {"memory/registers/café.md": "- Café opens\n"})
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command, shown in (["search", "cafe"], "Café opens"), (["init-ids", "--yes"], "Tagged: 1"):
        program = [sys.executable, "-m", "recall_ls", *command]
        assert shown in subprocess.check_output(program, cwd=root, env=ascii_only, encoding="utf-8")
    assert read(root, "memory/registers/café.md").startswith("- Café opens ^tr")
