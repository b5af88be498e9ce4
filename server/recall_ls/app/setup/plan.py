"""`setup`: what has to be done to connect assistants and git to recall-ls, or to part them from it."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from shutil import rmtree

from recall_ls.app.setup import git, plugin_files, sharing
from recall_ls.app.setup.connection import Connection, connections
from recall_ls.app.setup.steps import PROGRAM, Step
from recall_ls.core.assistants.plugins import PLUGINS
from recall_ls.core.assistants.registry import ASSISTANTS
from recall_ls.core.errors import RecallError
from recall_ls.core.text.wording import in_shell, listed
from recall_ls.disk.programs import run
from recall_ls.disk.system import LocalSystem
from recall_ls.disk.writer import check_writable

GIT = "git"


class Plan:
    """Making one changes nothing. It raises `RecallError` if any part could not be carried out.

    Without `names` it is for the assistants that are found, and leaves out any that are too old.
    """

    def __init__(self, names: Sequence[str], start: Path, *, share: Sequence[str], remove: bool) -> None:
        self.parts: dict[str, list[Step]] = {}
        """By their headings. One without steps is as it should be."""
        self.warnings: list[str] = []
        self.assistants: list[Connection] = []
        self._start, self._is_named, self._remove = start, bool(names), remove
        named = [one for one in dict.fromkeys(names) if one != GIT]
        if share and not named:
            raise RecallError("--share needs the assistant that is to get the memory: `recall setup codex --share …`.")
        meant = named if names else list(PLUGINS)
        for one in [Connection(name, start) for name in meant] if remove else connections(meant, start):
            if steps := self._steps(one, share):
                self.parts[one.plugin.label] = steps
            elif one in self.assistants or self._is_named:
                self.parts[one.plugin.label] = []
        if GIT in names:
            self.parts["Git"] = git.steps(start, remove=remove)
        if not (self.parts or remove):
            programs = listed(f"`{one.program}`" for one in PLUGINS.values())
            raise RecallError(" ".join(self.warnings) or f"No assistant was found: none of {programs} is on PATH.")

    def left_to_do(self) -> Iterator[str]:
        """For the user, once the steps are taken."""
        for before in self.assistants:
            now = Connection(before.id, self._start)
            is_new = now.is_current and not before.is_current
            faults = {one.remedy: f"{one.problem} {one.remedy}" for one in now.installation.obstacles}
            notes = [*faults.values(), *[one for one in [now.plugin.after_install] if is_new and one not in faults]]
            yield from (f"{now.plugin.label}: {note}" for note in notes if note)
            if is_new:
                yield from (f"{now.plugin.label}: {offer}" for offer in _offers(now.id))
            if now.by_hand:
                yield f"{now.plugin.label}: {' '.join(now.doubling)}"

    def _steps(self, one: Connection, share: Sequence[str]) -> list[Step]:
        if self._remove:
            kept = [other for other in sharing.shared_with(one.id) if share and other not in share]
            unshared = sharing.steps(one.id, kept) if sharing.shared_with(one.id) else []
            return unshared if share else [*self._disconnecting(one), *unshared]
        if obstacle := one.age if one.program else one.absence:
            self._refuse(obstacle, is_news=bool(one.program) or one.folder.is_dir())
            return []
        self.assistants.append(one)
        shared = sharing.steps(one.id, [*sharing.shared_with(one.id), *share]) if share else []
        return [*_connecting(one), *shared]

    def _disconnecting(self, one: Connection) -> list[Step]:
        if not (self._is_named or one.program or one.ours.exists()):
            return []
        removal = one.installation.removal
        self.warnings += (f"{file} has hook lines that you wrote. Take them out yourself." for file in one.by_hand)
        if removal and not one.program:
            self._refuse(f"{one.absence} Its plugin can only be removed through that.", is_news=True)
            return []
        # An extension whose folder is gone cannot be removed, and the commands run in that folder.
        steps = [*([] if one.is_written else [_writing(one)]), *_commands(one, removal)] if removal else []
        if steps or one.ours.exists():
            check_writable(one.ours / one.plugin.server_file)
            steps.append(Step(f"Delete {one.ours}", partial(rmtree, one.ours)))
        return steps

    def _refuse(self, reason: str, *, is_news: bool) -> None:
        if self._is_named:
            raise RecallError(reason)
        self.warnings += [reason] * is_news


def _offers(assistant: str) -> Iterator[str]:
    """Most users have all their memory in one assistant, and would not guess that another gets none of it."""
    system = LocalSystem()
    for other in PLUGINS:
        host = ASSISTANTS[other].own
        if host and sharing.can_share(assistant, other) and any(map(system.names, host.of_all_projects(system))):
            yield f"To give it the memory of {host.label} too, run `recall setup {assistant} --share {other}`."


def _connecting(one: Connection) -> list[Step]:
    """Beside the user's own hook lines, the plugin would have every event answered twice."""
    found, plugin = one.installation, one.plugin
    if (one.by_hand and not found.copy) or one.is_current:
        return []
    is_ours = found.copy and LocalSystem().is_same(one.ours, found.source)
    return [_writing(one), *_commands(one, plugin.refresh if is_ours else (*found.removal, *plugin.install))]


def _writing(one: Connection) -> Step:
    check_writable(one.ours / one.plugin.server_file)
    files = plugin_files.files_for(one.plugin, PROGRAM)
    return Step(f"Write the plugin to {one.ours}", partial(plugin_files.replace, one.ours, files))


def _commands(one: Connection, commands: Sequence[str]) -> list[Step]:
    """They run in our own folder, since Gemini CLI takes consent to an extension for trust in the current one.

    The user has said yes to the preview, so that is also the answer to an assistant's own question.
    """
    assert one.program
    for name in one.plugin.written if commands else ():
        check_writable(one.folder / name)
    return [
        Step(
            f"Run `{one.plugin.program} {command.format(in_shell(one.ours))}`",
            partial(run, one.program, [word.format(one.ours) for word in command.split()], one.ours, given="y\n"),
        )
        for command in commands
    ]
