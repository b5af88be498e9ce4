"""The manual's links, commands and tutorial, held against the repository and the program."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from markdown_it import MarkdownIt

from recall_ls.program import recall
from tests.support.program import PROGRAM

REPOSITORY = Path(__file__).resolve().parents[1]
DOCS = REPOSITORY / "docs"
PAGES = sorted({*REPOSITORY.glob("*.md"), *REPOSITORY.glob("[!.]*/README.md"), *DOCS.rglob("*.md")})
CONTEXT = click.Context(recall)
COMMANDS = {name: recall.get_command(CONTEXT, name) for name in recall.list_commands(CONTEXT)}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(REPOSITORY)))


def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def anchors(page):
    """As GitHub makes them from headings."""
    found = tokens(page)
    titles = (found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))
    for target in filter(None, targets):
        if "://" not in target:
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def invocations(page):
    """Each command that the page gives, with its flags. The command is empty for the program's own flags."""
    for token in tokens(page):
        if token.type == "code_inline" or token.info in ("sh", "console"):
            for line in re.findall(r"^(?:\$ )?recall (.*)", token.content, re.MULTILINE):
                words = re.sub(r'"[^"]*"|#.*', "", line)
                flags = re.findall(r"--[a-z-]+", words)
                yield from ((name, flags) for name in re.match(r"(?:[a-z][a-z|-]*)?", words)[0].split("|"))


def flags_of(command):
    options = (one for one in command.get_params(CONTEXT) if isinstance(one, click.Option) and not one.hidden)
    return {flag for option in options for flag in option.opts if flag.startswith("--")}


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [(path, at) for path, at in links(page) if not path.exists() or (at and at not in anchors(path))]
    assert broken == []


def test_the_contents_list_every_page():
    contents = DOCS / "README.md"
    assert set(DOCS.rglob("*.md")) - {path for path, _ in links(contents)} == {contents}


@each_page
def test_commands_and_their_flags_exist(page):
    known = {name: flags_of(command) for name, command in COMMANDS.items()}
    known[""] = flags_of(recall)
    unknown = [(name, flags) for name, flags in invocations(page) if name not in known or set(flags) - known[name]]
    assert unknown == []


def test_the_reference_has_every_command_and_flag():
    page = DOCS / "reference/commands.md"
    assert set(COMMANDS) - {name for name, _ in invocations(page)} == set()
    named = re.findall(r"--[a-z-]+", page.read_text(encoding="utf-8"))
    assert {flag for one in COMMANDS.values() for flag in flags_of(one)} <= set(named)


@pytest.mark.skipif(sys.platform == "win32", reason="the tutorial is written for a POSIX shell")
def test_the_tutorial_shows_what_its_commands_print(home, monkeypatch):
    """Its `console` blocks are run in one shell. Its `sh` blocks install programs and start an assistant."""
    home = home.resolve()
    monkeypatch.setenv("HOME", str(home))
    shown = "".join(token.content for token in tokens(DOCS / "tutorial.md") if token.info == "console")
    typed = re.findall(r"^\$ (.*)", shown, re.MULTILINE)
    script = [f'recall() {{ {shlex.join(PROGRAM)} "$@"; }}', "exec 2>&1"]
    script += [f"printf '$ %s\\n' {shlex.quote(line)}; {line}" for line in typed]
    command = ["bash", "-c", "\n".join(script)]
    printed = subprocess.run(command, cwd=home, input="", capture_output=True, encoding="utf-8", check=True).stdout
    printed = printed.replace(str(home), "/home/me").replace(re.sub(r"[^A-Za-z0-9]", "-", str(home)), "-home-me")
    omitted_lines = r"(?:(?!\$ ).*\n)+"
    assert re.fullmatch(omitted_lines.join(map(re.escape, shown.split("…\n"))), printed), printed
