"""A message, a help text or a skill may name only commands and flags that exist."""

import re
from pathlib import Path

import click
import pytest

import recall_ls
from recall_ls.program import recall

COMMAND_LINE = re.compile(r'(?:`recall |\bRemedy\(\s*f?")([a-z][^`"\n]*)|^ +recall ([a-z].*)', re.MULTILINE)
"""In backticks, as a remedy, or as an example in a help text."""


def command_lines(text):
    return [quoted or example for quoted, example in COMMAND_LINE.findall(text)]


def unknown_words(line):
    name, *words = re.sub(r'"[^"]*"', "", line).partition(" -- ")[0].split()
    context = click.Context(recall)
    if (command := recall.get_command(context, name)) is None:
        return [name]
    flags = {flag for parameter in command.get_params(context) for flag in parameter.opts}
    return [word for word in words if word.startswith("--") and word.partition("=")[0] not in flags]


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("Run `recall check --json`.", ["--json"]),
        ('Advice(Remedy("tidy"))', ["tidy"]),
        ('      recall search "a --b" --every', ["--every"]),
    ],
)
def test_a_wrong_command_or_flag_is_noticed(text, unknown):
    assert [unknown_words(line) for line in command_lines(text)] == [unknown]


def test_the_package_names_only_commands_and_flags_that_exist():
    files = [path for path in Path(recall_ls.__file__).parent.rglob("*") if path.suffix in (".py", ".md")]
    named = [(path.name, line) for path in files for line in command_lines(path.read_text(encoding="utf-8"))]
    assert ("SKILL.md", "undo") in named
    assert [(name, line) for name, line in named if unknown_words(line)] == []
