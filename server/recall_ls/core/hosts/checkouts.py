"""The checkouts of one git repository, read from its files."""

from pathlib import Path

from recall_ls.core.hosts.host import System


def git_folder(system: System, checkout: Path) -> Path:
    pointer = system.read(checkout / ".git")
    return checkout / (pointer.removeprefix("gitdir:").strip() if pointer.startswith("gitdir:") else ".git")


def main_checkout(system: System, checkout: Path) -> Path:
    """The checkout that a linked worktree belongs to. Any other checkout, a submodule included, is its own."""
    own = git_folder(system, checkout)
    common = system.read(own / "commondir").strip() if own != checkout / ".git" else ""
    # The repository must name this worktree in turn, or an unpacked `.git` file could claim any project's memory.
    if not common or not system.is_same(own / system.read(own / "gitdir").strip(), checkout / ".git"):
        return checkout
    shared = system.real(own / common)
    return shared.parent if shared.name == ".git" else shared


def checkouts(system: System, start: Path) -> list[Path]:
    """The main one and its worktrees. Outside git there are none."""
    if (top := system.git_top(start)) is None:
        return []
    main = main_checkout(system, top)
    registry = main / ".git" / "worktrees"
    named = (registry / name / system.read(registry / name / "gitdir").strip() for name in system.names(registry))
    worktrees = (system.normal(file).parent for file in named if "\0" not in str(file))
    return [main, *(one for one in worktrees if one != main and main_checkout(system, one) == system.real(main))]


def places_of_work(system: System, start: Path) -> list[Path]:
    """Where else an assistant may have been started for the same work: above `start`, and in the main checkout."""
    top = system.git_top(start) or start
    return list(
        dict.fromkeys([start, *(up for up in start.parents if up.is_relative_to(top)), main_checkout(system, top)])
    )
