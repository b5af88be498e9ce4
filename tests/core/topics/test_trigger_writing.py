import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from recall_ls.core.hosts import qwen_code
from recall_ls.core.markdown.header.reading import read_header
from recall_ls.core.markdown.header.trigger_writing import with_triggers
from recall_ls.core.markdown.header.triggers import Kind, Trigger, written_triggers
from recall_ls.core.text.patterns import escaped, matching
from tests.core.topics.folders import CLACKY, CLAUDE_CODE, check

NEW = [Trigger(Kind.PATHS, "*.tf"), Trigger(Kind.WORDS, "ship")]
BLOCK = 'triggers:\n  paths: ["*.tf"]\n  words: ["ship"]'
FLOW = 'triggers: {paths: ["*.tf"], words: ["ship"]}'


def framed(header, line_end="\n"):
    return f"---\n{header}\n---\nBody.\n".replace("\n", line_end)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("before", "after", "cleared"),
    [
        ("name: a  # mine\n# last", f"name: a  # mine\n# last\n{BLOCK}", "name: a  # mine\n# last"),
        ("description: a: b", f"description: a: b\n{BLOCK}", "description: a: b"),
        ('description: "open', f'description: "open\n{BLOCK}', 'description: "open'),
        ("description: |\n  text", f"description: |\n  text\n{BLOCK}", "description: |\n  text"),
        ("{name: a}", f"{{{FLOW}, name: a}}", "{name: a}"),
        ("triggers: [old]  # mine\nname: a", f"{BLOCK}  # mine\nname: a", "name: a"),
        ("triggers:\n- old\n# on name\nname: a", f"{BLOCK}\n# on name\nname: a", "# on name\nname: a"),
        ("triggers:\nname: a", f"{BLOCK}\nname: a", "name: a"),
        ("triggers: >\n  old\n\nname: a", f"{BLOCK}\n\nname: a", "\nname: a"),
        ("triggers: {words: [\n  old]}\nname: a", f"{FLOW}\nname: a", "name: a"),
        ("triggers:\n  paths: [*.js]\nname: a", f"{BLOCK}\nname: a", "name: a"),
        (
            "a: b: c\ntriggers:\n  words:\n  - old\nd: e",
            'a: b: c\ntriggers:\n  words: ["ship"]\n  paths: ["*.tf"]\nd: e',
            "a: b: c\nd: e",
        ),
        (
            "metadata:\n  triggers:\n    # why\n    words:\n      - ship  # mine\n    files: [a]\n  type: user",
            'metadata:\n  triggers:\n    # why\n    words:\n      - ship  # mine\n    paths: ["*.tf"]\n  type: user',
            "metadata:\n  type: user",
        ),
        ("metadata: {triggers: [old], type: user}", f"metadata: {{{FLOW}, type: user}}", "metadata: {type: user}"),
        (
            "triggers: a\nmetadata:\n  triggers: b\n  type: user",
            f"{BLOCK}\nmetadata:\n  type: user",
            "metadata:\n  type: user",
        ),
    ],
)
def test_only_the_key_changes_and_where_it_stands(before, after, cleared, line_end):
    written = with_triggers(framed(before, line_end), NEW)
    assert written == framed(after, line_end)
    assert with_triggers(written, NEW) == written
    assert with_triggers(written, []) == framed(cleared, line_end)


def test_a_header_comes_and_goes_with_its_only_key():
    assert with_triggers("# Tea\r\n", NEW) == f"---\n{BLOCK}\n---\n# Tea\n".replace("\n", "\r\n")
    assert with_triggers(with_triggers("# Tea\r\n", NEW), []) == with_triggers("# Tea\r\n", []) == "# Tea\r\n"
    assert with_triggers("---\nname: a", NEW) == f"---\nname: a\n{BLOCK}\n"


@given(st.lists(st.tuples(st.sampled_from(Kind), st.text(st.characters(codec="utf-8"), min_size=1)), min_size=1))
def test_any_text_stays_text(pairs):
    triggers = list(dict.fromkeys(Trigger(kind, " ".join(text.split()) or "x") for kind, text in pairs))
    text = with_triggers(framed("name: a"), triggers)
    frame = (header := read_header(text)).frame
    lists = yaml.safe_load(text[frame.start : frame.end])["triggers"]
    assert (
        {(kind, one) for kind in lists for one in lists[kind]} == set(triggers) == set(written_triggers(text, header))
    )


@pytest.mark.parametrize("host", [CLAUDE_CODE, CLACKY, qwen_code.HOST], ids=lambda host: host.id)
@pytest.mark.parametrize(
    "key",
    [
        "",
        "triggers: {}\n",
        "triggers:  # when\n  words:\n    - release day  # why\n  errors: [EACCES, no space]  # why\n",
        "metadata:\n  triggers: {paths: [src/a.py, 'b/*'], commands: [make all]}\n",
    ],
)
def test_no_host_objects_to_triggers(host, key):
    text = f"---\nname: tea\ntopic: tea\ndescription: On tea\ntype: user\n{key}---\nBody.\n"
    hard = "2026-01-01", ":8090", "type: none", "exit #1", "null", "*alias"
    written = with_triggers(text, [Trigger(Kind.ERRORS, one) for one in hard])
    assert check(text, host) == check(written, host) == []
    assert [line for line in written.split("\n") if line.startswith(("type:", "---"))] == ["---", "type: user", "---"]


@pytest.mark.parametrize("name", ["app/[id].tsx", "app/[user-id]/a.ts", "#a/b", "!a/b", "a/b*?", "a/{b,c}", "a/b  c "])
def test_an_escaped_path_fits_itself(name):
    assert matching(escaped(name), [name, "app/i.tsx", "a/bcd", "a/b"]) == [name]


def test_a_range_that_runs_backwards_fits_nothing():
    assert matching("app/[user-id]/a.ts", ["app/u/a.ts"]) == []
