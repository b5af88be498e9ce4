import re

import pytest

from recall_ls.core.markdown.header.reading import read_header
from recall_ls.core.markdown.header.trigger_writing import with_triggers
from recall_ls.core.markdown.header.triggers import Kind, Trigger, as_trigger, trigger_fields, written_triggers
from recall_ls.core.memory.triggers import covering, is_in, plain

BOTH = ["paths: deploy/**", "paths: *.tf", "words: ship"]


def read(header, line_end):
    text = f"---\n{header}\n---\nBody.\n".replace("\n", line_end)
    return [str(one) for one in map(as_trigger, trigger_fields(text, read_header(text))) if one]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("other", ["description: Fine", "description: not: valid: YAML"])
@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ('triggers:\n  paths: ["deploy/**", "*.tf"]  # a note\n  words: [ship]', BOTH),
        ('metadata:\n  triggers:\n    paths:\n      - deploy/**\n      - "*.tf"\n    words:\n    - ship\n  a: b', BOTH),
        ('triggers: {paths: ["deploy/**", "*.tf"], words: ship}', BOTH),
        ("triggers: [ship, release  day]", ["words: ship", "words: release day"]),
        ("triggers:\n- ship\n- 404", ["words: ship", "words: 404"]),
        ("triggers: ship", ["words: ship"]),
        ("triggers:\n  files: [a]\n  paths: [[b], {c: d}, '', ~]\n  words:", []),
        ("other:\n  triggers: [ship]", []),
    ],
)
def test_triggers_are_read_however_they_are_written(header, expected, other, line_end):
    assert read(f"{other}\n{header}", line_end) == read(f"{header}\n{other}", line_end) == expected


@pytest.mark.parametrize(
    ("kind", "trigger", "text", "expected"),
    [
        ("words", "ship", "We are Shipping it", True),
        ("words", "ship", "a relationship", False),
        ("words", "prod", "the product", False),
        ("words", "pr", "two PRs", True),
        ("words", "release day", "on release\n  days", True),
        ("words", "міграці", "додай міграцію", True),
        ("words", "部署", "先部署到测试", True),
        ("words", "redis", "重启redis服务", True),
        ("words", "café", "cafe\u0301", True),
        ("words", "a.*b", "a and b", False),
        ("commands", "git status", "cd x && git  status -s", True),
        ("guards", "rm", "git commit -m confirm", False),
        ("guards", "git push --force", "git push \\\n  --force", True),
        ("guards", "git st", "git stash", False),
        ("errors", "no space left", "write: No space left on device", True),
        ("errors", "E501", "E5010", True),
        ("commands", ":80", "curl localhost:8080", False),
    ],
)
def test_a_trigger_is_literal_text_that_is_not_inside_another_word(kind, trigger, text, expected):
    assert is_in(Trigger(Kind(kind), trigger), plain(text)) is expected


def test_paths_are_as_in_gitignore():
    triggers = [Trigger(Kind.PATHS, text) for text in ("deploy/", "*.tf", "/Makefile", "!deploy/README.md")]
    names = "deploy/a/b.yml", "infra/main.tf", "Makefile", "sub/Makefile", "deploy/README.md"
    assert [(one := covering(triggers, name)) and one.text for name in names] == [
        "deploy/",
        "*.tf",
        "/Makefile",
        None,
        None,
    ]


@pytest.mark.parametrize(
    "header",
    [
        'triggers:\n  - a # one\n  # two\n  - "b # c" # three',
        'triggers:\n  words:\n    - a # one\n    # two\n    - "b # c" # three',
    ],
)
def test_a_list_that_is_written_anew_keeps_its_comments(header):
    wanted = [Trigger(Kind.WORDS, text) for text in ("a", "b # c", "d")]
    text = with_triggers(f"---\nname: x\n{header}\n---\nBody.\n", wanted)
    assert written_triggers(text, read_header(text)) == wanted
    assert re.findall(r"# (\w+)", text) == ["one", "two", "c", "three"]
