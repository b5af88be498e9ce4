"""Input past each limit, and large input below them, under a cap of 1 GiB.

Nothing is timed. On these inputs a quadratic method would need minutes, and run into the cap on processor time.
"""

import json
import os
import subprocess
import sys

import pytest

from tests.support.files import ARCHIVE, CONFIG, METADATA, WORKING, A, read, write
from tests.support.topics import topic

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")]

MIB = 2**20
PEOPLE = "memory/registers/people.md"
TOPIC = "topics/large.md"
REST = {PEOPLE: "- Ask before a deploy\n", "topics/small.md": topic("Deploys", "How to deploy")}
RECALLS = [f"{command} deploy --json --memories topics" for command in ("search", "topic")]
CHECK, TAG = "check --format json --memories topics", "init-ids --yes"

_CAPPED = """
import json, resource, sys
from click.testing import CliRunner
from recall_ls.program import recall

resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[1]),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for command in sys.argv[2:]:
    result = CliRunner().invoke(recall, command, catch_exceptions=False)
    print(json.dumps([result.exit_code, result.stdout, result.stderr[:1000]]))
"""


def capped(root, *commands, cap=1024 * MIB):
    """The exit code, output and errors of each command. They share a process, which saves starting several."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # It reserves address space for each core.
    program = [sys.executable, "-c", _CAPPED, str(cap), *commands]
    result = subprocess.run(program, cwd=root, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-2000:]
    return [json.loads(line) for line in result.stdout.splitlines()]


def hollow(path):
    """Larger than the cap, so that reading it would be fatal. It takes no room on disk."""
    os.truncate(path, 4096 * MIB)


def holding(text):
    return lambda path: path.write_text(text)


def header(fields):
    return holding(f"---\n{fields}\n---\nWords.\n")


_LAUGHS = "a0: &a0 [x, x]\n" + "\n".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]" for n in range(64))
PAST_A_LIMIT = {
    "entries": (WORKING, hollow, "unreadable-file", "16 MiB"),
    "topic": (TOPIC, hollow, "unreadable-file", "16 MiB"),
    "header": (TOPIC, header("a: [b]\n" * 100_000), "invalid-frontmatter", "64 KiB"),
    "aliases": (TOPIC, header(_LAUGHS), "invalid-frontmatter", "alias"),
    "metadata": (METADATA, hollow, "invalid-metadata", "64 MiB"),
    "nesting": (METADATA, holding('{"a":' * 1_000_000), "invalid-metadata", "32 levels"),
    "settings": (CONFIG, hollow, "invalid-config", "1 MiB"),
    "nested settings": (CONFIG, holding("a." * 400_000 + "a = 1"), "invalid-config", "32 levels"),
}


@pytest.mark.parametrize(("name", "fill", "code", "limit"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_past_a_limit_one_file_is_refused_and_the_rest_go_on(root, name, fill, code, limit):
    fill(write(root, REST | {name: ""}) / name)
    checked, searched, recalled, tagged = capped(root, CHECK, *RECALLS, TAG)
    findings = {(found["path"], found["code"]): found["message"] for found in json.loads(checked[1])["findings"]}
    assert limit in findings[str(root / name), code]
    assert (str(root / PEOPLE), "untagged-entry") in findings
    assert str(root / PEOPLE) in [hit["path"] for hit in json.loads(searched[1])["hits"]]
    # Without its settings, no model is sent any memory of the project.
    assert ("### Deploys" in json.loads(recalled[1])["markdown"]) is (name != CONFIG)
    if name in (METADATA, CONFIG):
        assert (tagged[0], limit in tagged[2], read(root, PEOPLE)) == (2, True, REST[PEOPLE])
    else:
        assert (tagged[0], "^tr" in read(root, PEOPLE)) == (0, True)


def test_right_at_the_limits_all_is_read(root):
    nested = f'{{"{A}": ' + "[" * 31 + "]" * 31 + "}"
    write(root, {WORKING: f"- deploy ^{A}\n".ljust(16 * MIB), METADATA: nested.ljust(64 * MIB)})
    query = f"search {'x' * 10_000}"
    assert [code for code, _, _ in capped(root, "check", query, f"{query}x")] == [0, 0, 2]


def test_a_move_does_not_push_its_destination_past_the_limit(root):
    write(root, {WORKING: f"- deploy ^{A}\n", ARCHIVE: "\n".rjust(16 * MIB - 8)})
    [(code, _, errors)] = capped(root, f"archive {A}")
    assert (code, "16 MiB" in errors) == (2, True)
    assert (read(root, WORKING), (root / ARCHIVE).stat().st_size) == (f"- deploy ^{A}\n", 16 * MIB - 8)


def test_running_out_of_memory_is_a_message(root):
    write(root, {WORKING: "- a\n" * 4_000_000})
    [(code, _, errors)] = capped(root, TAG, cap=100 * MIB)
    assert (code, "not enough memory" in errors) == (2, True)


def test_half_a_move_of_an_entry_with_many_ids(root):
    entry = "".join(f"  - x ^tr{number:010}\n" for number in range(80_000))
    write(root, dict.fromkeys((WORKING, ARCHIVE), f"- deploy ^{A}\n{entry}"))
    [(_, _, errors)] = capped(root, "maintain")
    assert f"`recall archive {A}`" in errors


BELOW_THE_LIMITS = {
    "a long line": lambda: {WORKING: "- " + "deploy word " * 100_000},
    "a long word, and a long gap": lambda: {WORKING: f"- deploy {'a' * MIB}{' ' * MIB}b\n"},
    "marks that never close": lambda: {WORKING: "- deploy " + "<!-- [ ( ** https://a:" * 50_000 + "`\n"},
    "copies of one ID": lambda: {WORKING: f"- deploy ^{A}\n" * 20_000},
    "an entry of many lines": lambda: {WORKING: "- deploy\n" + "  more\n" * 100_000},
    "misplaced IDs": lambda: {WORKING: "- deploy " + f"^{A} x " * 30_000},
    "a long line in a topic": lambda: {TOPIC: topic("Deploy", "deploy", "deploy word " * 100_000)},
    "unknown settings": lambda: {CONFIG: "".join(f"k{number} = 1\n" for number in range(30_000))},
}


@pytest.mark.parametrize("files", BELOW_THE_LIMITS.values(), ids=BELOW_THE_LIMITS)
def test_below_the_limits_every_command_finishes(root, files):
    write(root, REST | files())
    checked, searched, recalled, tagged = capped(root, CHECK, *RECALLS, TAG)
    assert [checked[0], searched[0], recalled[0], tagged[0]] == [1, 0, 0, 0]
    assert json.loads(searched[1])["hits"]
    assert "^tr" in read(root, PEOPLE)


CROWDS = {
    "tiny entries": (lambda number: "- a\n", 250_000, "250000 warnings, 250000 notes"),
    "IDs that stand twice": (lambda number: f"- a ^tr{number // 2:010}\n", 56_000, "56000 errors, 111998 notes"),
}
_PEAK = """
import sys
from recall_ls.program import recall
from recall_ls.core.markdown import chunks
from recall_ls.core.twins import entries

chunks.MOST_DENSE //= 16
entries.MOST_COMPARED //= 16
try:
    recall(["check"])
finally:
    print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0], file=sys.stderr)
"""


@pytest.mark.parametrize(("line", "count", "tally"), CROWDS.values(), ids=CROWDS)
def test_check_lists_a_crowd_of_findings_in_little_memory(root, line, count, tally):
    """At a sixteenth of the scale, which takes seconds: 1 MB may add 60 MiB. `benchmarks/crowded.py` has all 16."""

    def check(text):
        write(root, {PEOPLE: text})
        result = subprocess.run([sys.executable, "-c", _PEAK], cwd=root, capture_output=True, text=True)
        *_, said, kib = result.stderr.splitlines()
        return said, result.stdout.count("\n"), int(kib) / 1024

    *_, at_rest = check("- a\n")
    said, lines, peak = check("".join(map(line, range(count))))
    assert (said, lines) == (f"Found {tally}.", sum(int(word) for word in tally.split() if word.isdigit()))
    assert peak - at_rest < 60
