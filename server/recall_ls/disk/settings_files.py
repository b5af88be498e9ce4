"""Where settings are: the user's own file, and those of a project. They belong to no host."""

import os
from functools import lru_cache
from pathlib import Path

from recall_ls.core.files.file import Content
from recall_ls.core.hosts.checkouts import main_checkout
from recall_ls.core.hosts.host import Location, System
from recall_ls.core.memory.settings import PROJECT_FILE, Config, Source, read_config, unusable_config
from recall_ls.disk.footprint import note
from recall_ls.disk.paths import absolute
from recall_ls.disk.reader import CONFIG_LIMIT, read
from recall_ls.disk.user_folders import settings_file


@lru_cache(maxsize=32)
def as_config(content: Content, source: Source) -> Config:
    from recall_ls.core.rules.registry import RULES

    return unusable_config(content.problem) if content.problem else read_config(content.text, RULES, source)


def user_configs() -> dict[Path, Config]:
    """The user's file, if there is one."""
    if (path := settings_file()) is None:
        return {}
    note(path)
    content = read(path, CONFIG_LIMIT) if os.path.lexists(path) else None  # A closed home hides whether it exists.
    return {path: as_config(content, "user")} if content else {}


def user_folders(key: str) -> list[Path]:
    """A relative one starts beside the file, so that it is the same from everywhere."""
    named = ((path, one) for path, config in user_configs().items() for one in config.values.get(key, ()))
    return [absolute(path.parent / os.path.expanduser(one)) for path, one in named if "\0" not in one]  # noqa: PTH111


def shared_with(assistant_id: str) -> tuple[str, ...]:
    """The assistants whose memory of each project the user lets this one read and save."""
    return next((config.values.get("share", {}).get(assistant_id, ()) for config in user_configs().values()), ())


def settings_roots(system: System, location: Location) -> list[Path]:
    """The folders whose settings apply, the weakest first. The main checkout's hold in a worktree too."""
    if location.records:
        roots = [location.path]
    else:
        places = filter(None, (location.start, location.project or location.host.project_of(location.path)))
        roots = [folder for place in places for folder in reversed(outward(system, place))]
    tops = ((root, system.git_top(root)) for root in roots)
    in_main = [main_checkout(system, top) / root.relative_to(top) for root, top in tops if top]
    return list(reversed(dict.fromkeys(reversed([*roots, *in_main]))))


def root_of(file: Path) -> Path | None:
    """The folder that a file holds the settings of, if it does."""
    depth = len(PROJECT_FILE.parts)
    return file.parents[depth - 1] if file.parts[-depth:] == PROJECT_FILE.parts else None


def outward(system: System, start: Path) -> list[Path]:
    """A folder and those above it, as far as the top of its checkout."""
    top = system.git_top(start)
    return [start, *(up for up in start.parents if top is None or up.is_relative_to(top))]
