"""Finds the stores in the subfolders of a workspace, such as the packages of a monorepo."""

import os
from collections import deque
from contextlib import suppress
from pathlib import Path

from recall_ls.core.hosts.host import Location
from recall_ls.core.hosts.registry import HOSTS
from recall_ls.disk.discovery import Discovery
from recall_ls.disk.listing import NEVER_SEARCHED

MOST_FOLDERS = 10_000

_TOP_NAMES = {host: {part.glob.partition("/")[0] for part in host.layout} for host in HOSTS if host.records}


def inner_stores(top: Path) -> list[Location]:
    """The nearest come first, so a huge tree loses only its depths. Hidden folders and links are not entered."""
    discovery, pending = Discovery(), deque([top])
    found: list[Location] = []
    for _ in range(MOST_FOLDERS):
        if not pending:
            break
        folder = pending.popleft()
        with suppress(OSError), os.scandir(folder) as listing:
            entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
            likely = (Location(folder, host) for host, names in _TOP_NAMES.items() if not names.isdisjoint(entries))
            stores = [one for one in likely if discovery.holds_memory(one)]
            found += stores if folder != top else ()
            skipped = {*NEVER_SEARCHED, *(one.host.base for one in stores)}
            pending += (folder / n for n in sorted(entries) if entries[n] and n[0] != "." and n not in skipped)
    return found
