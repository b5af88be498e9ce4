"""`recall check` and `recall rules`."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

import click

from recall_ls.app.check.checker import Checker, CheckReport, Reported, targets
from recall_ls.app.commands import check_fix
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.cli import options, previews
from recall_ls.cli.terminal import short, styled, warn
from recall_ls.core.findings import Severity
from recall_ls.core.rules.registry import RULES
from recall_ls.core.text.wording import counted, one_line
from recall_ls.disk.paths import absolute, real
from recall_ls.disk.system import LocalSystem

_BATCH = 1000
"""So many findings are printed at a time."""
_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFORMATION: "blue", Severity.HINT: "cyan"}
_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning"}


@click.command(cls=options.TakesFileNames, short_help="Report what is wrong in memory files.")
@click.argument("paths", metavar="[PATH]...", type=options.AbsolutePath(), nargs=-1)
@options.memories
@click.option("--format", "form", type=click.Choice(["text", "json", "github"]), default="text", show_default=True)
@click.option(
    "--fix",
    is_flag=True,
    help="Quote header values, mend links, add index lines and merge conflict copies, after a preview.",
)
@options.yes
@options.dry_run
def check(paths: tuple[Path, ...], memories: tuple[Path, ...], form: str, fix: bool, yes: bool, dry_run: bool) -> None:
    """Report what is wrong in the store and the topic folders, or only in what is at each PATH.

    Exits with 1 if there is any warning or error.

    \b
    Examples:
      recall check
      recall check CLAUDE.local.md --format json
      recall check --fix --dry-run
    """
    if (yes or dry_run) and not fix:
        raise click.UsageError("--yes and --dry-run go with --fix.")
    workspace = Workspace()
    code = 0
    if fix:
        change = check_fix.plan(workspace, targets(workspace, Path.cwd(), paths, memories))
        with redirect_stdout(sys.stdout if form == "text" else sys.stderr):
            code = previews.run(change, yes=yes, dry_run=dry_run)
            click.echo()
    report = Checker(workspace).report(Path.cwd(), paths, memories)
    for reason in (*report.notes, *report.unchecked):
        warn(reason, "note")
    counts = Counter[Severity]()
    reported = _counting(report.findings, counts)
    if form == "json":
        pieces = _as_json(reported, report)
    else:
        name_of, render = (cache(short), _as_text) if form == "text" else (cache(_in_repository), _as_annotation)
        pieces = (f"{render(one, name_of(one.path))}\n" for one in reported)
    while batch := "".join(islice(pieces, _BATCH)):
        click.echo(batch, nl=False)
    if form == "text":
        click.echo(_tally(counts) if counts else report.verdict, err=True)
    sys.exit(code or int(bool(counts[Severity.ERROR] or counts[Severity.WARNING])))


@click.command(short_help="List the finding codes.")
def rules() -> None:
    """List every finding code with its default severity."""
    for rule in RULES.values():
        level = styled(f"{rule.severity:<12}", fg=_COLOURS[rule.severity])
        click.echo(f"{styled(f'{rule.code:<21}', bold=True)}{level}{rule.summary}")


def _counting(reported: Iterator[Reported], counts: Counter[Severity]) -> Iterator[Reported]:
    for one in reported:
        counts[one.finding.severity] += 1
        yield one


def _as_json(reported: Iterator[Reported], report: CheckReport) -> Iterator[str]:
    """The pieces of what `json.dumps` with an indent of two makes of the report."""
    head, _, tail = json.dumps(report._asdict() | {"findings": []}, indent=2).partition("[]")
    encode, separator = json.JSONEncoder(separators=(",\n      ", ": ")).encode, ""
    yield f"{head}["
    for one in reported:
        yield f"{separator}\n    {{\n      {encode(one.to_json())[1:-1]}\n    }}"
        separator = ","
    yield f"\n  ]{tail}\n" if separator else f"]{tail}\n"


def _as_text(reported: Reported, name: str) -> str:
    finding = reported.finding
    place = styled(f"{name}:{finding.span.line + 1}:{finding.span.start + 1}:", bold=True)
    return f"{place} {_after_place(finding.severity, finding.message, finding.code)}"


@lru_cache(maxsize=256)
def _after_place(severity: Severity, message: str, code: str) -> str:
    return f"{styled(f'{severity}:', fg=_COLOURS[severity])} {one_line(message)} {styled(f'[{code}]', dim=True)}"


def _as_annotation(reported: Reported, name: str) -> str:
    """A workflow command of GitHub Actions."""
    finding = reported.finding
    file = _escaped(name).replace(":", "%3A").replace(",", "%2C")
    level = _GITHUB_LEVELS.get(finding.severity, "notice")
    place = f"file={file},line={finding.span.line + 1},col={finding.span.start + 1}"
    return f"::{level} {place},title={finding.code}::{_escaped(finding.message)}"


def _in_repository(path: Path) -> str:
    """GitHub looks for an annotation's file from the repository's top, wherever the step ran."""
    workspace, git_top = os.environ.get("GITHUB_WORKSPACE"), LocalSystem().git_top
    for top in filter(
        None, (absolute(workspace) if workspace else None, git_top(Path.cwd()), git_top(path), Path.cwd())
    ):
        for file, folder in (path, top), (real(path.parent) / path.name, real(top)):
            if file.is_relative_to(folder):
                return file.relative_to(folder).as_posix()
    return path.as_posix()


def _escaped(text: str) -> str:
    return one_line(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _tally(counts: Counter[Severity]) -> str:
    nouns = {severity: "note" if severity is Severity.INFORMATION else severity.value for severity in Severity}
    parts = [counted(counts[severity], noun) for severity, noun in nouns.items() if counts[severity]]
    return f"Found {', '.join(parts)}."
