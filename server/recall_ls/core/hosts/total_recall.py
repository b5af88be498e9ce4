"""Total Recall: a project store of tagged entries in tiers, with their records in `metadata.json`."""

from pathlib import Path, PurePath

from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.hosts import claude_code
from recall_ls.core.hosts.host import Host, Part, System

_METADATA = PurePath("memory/.recall/metadata.json")
_REGISTERS = PurePath("memory/registers")


def _rank(system: System, folder: Path, part: Part) -> int:
    """Other hosts have a `memory` folder too. Any may keep an `archive` in it, and Claude Code's model any name."""
    if part.tier is Tier.WORKING or system.exists(folder / _METADATA):
        return 2
    return 2 if system.is_folder(folder / _REGISTERS) and not claude_code.HOST.has(system, folder / "memory") else 0


HOST = Host(
    id="total-recall",
    label="Total Recall",
    order=0,
    in_project=("",),
    rank=_rank,
    layout=(
        Part("CLAUDE.local.md", Role.ENTRIES, Tier.WORKING),
        Part("memory/registers/*.md", Role.ENTRIES, Tier.REGISTER),
        Part("memory/registers/**/*.md", Role.NOTES, Tier.REGISTER),
        Part("memory/daily/**/*.md", Role.LOG, Tier.DAILY),
        Part("memory/archive/**/*.md", Role.ENTRIES, Tier.ARCHIVE),
    ),
    base="memory",
    records=_METADATA,
    destinations={
        Tier.ARCHIVE: (PurePath("memory/archive/ARCHIVE.md"), "# Archive"),
        Tier.REGISTER: (_REGISTERS / "_inbox.md", "# Inbox"),
        Tier.WORKING: (PurePath("CLAUDE.local.md"), "# Working memory"),
    },
)
