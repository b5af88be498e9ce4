"""One assistant on this machine, and how it is connected to recall-ls. Looking changes nothing."""

import json
import re
import tomllib
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

from recall_ls.app.setup import plugin_files
from recall_ls.app.setup.steps import PROGRAM
from recall_ls.core.assistants.plugin import Fault, Installation
from recall_ls.core.assistants.plugins import PLUGINS
from recall_ls.core.errors import RecallError
from recall_ls.core.text.json_comments import without_comments
from recall_ls.core.text.wording import listed
from recall_ls.disk.programs import find_program, version_of
from recall_ls.disk.reader import METADATA_LIMIT, read
from recall_ls.disk.system import LocalSystem
from recall_ls.disk.user_folders import state_folder

_OUR_HOOK = re.compile(r"""\brecall(?:_ls|\.exe)?[\\"']* hook\b|"recall_hook\"""")


class Connection:
    """What cannot be read raises `RecallError`."""

    def __init__(self, assistant: str, start: Path) -> None:
        self.id, self.plugin, self._start = assistant, PLUGINS[assistant], start
        self.program = find_program(self.plugin.program)
        folder, state = self.plugin.folder(LocalSystem()), state_folder()
        if folder is None or state is None:
            raise RecallError("There is no home folder, so no assistant can be connected. Set HOME.")
        self.folder, self.ours = folder, state / "plugins" / assistant
        """The assistant's settings, and the plugin that we write for it."""
        self.asked: Future[tuple[int, ...]] | None = None

    @property
    def version(self) -> tuple[int, ...]:
        return self.asked.result() if self.asked else ()

    @cached_property
    def installation(self) -> Installation:
        return self.plugin.find(LocalSystem(), self.folder, self._read, self._start)

    @cached_property
    def by_hand(self) -> list[Path]:
        """The settings files in which the user has written hook lines for us."""
        hooks = {name: (self._read(name) or {}).get("hooks") for name in self.plugin.settings}
        return [self.folder / name for name in hooks if _OUR_HOOK.search(json.dumps(hooks[name], default=str))]

    @cached_property
    def is_written(self) -> bool:
        return plugin_files.holds(self.ours, plugin_files.files_for(self.plugin, PROGRAM))

    @cached_property
    def is_current(self) -> bool:
        """Whether the assistant runs the plugin of this very installation."""
        source, copy = self.installation[:2]
        is_ours = self.is_written and LocalSystem().is_same(self.ours, source)
        return is_ours and copy is not None and plugin_files.holds(copy, plugin_files.files_for(self.plugin, PROGRAM))

    @property
    def doubling(self) -> Fault:
        """For hook lines of the user's own."""
        files, has_plugin = listed(map(str, self.by_hand)), self.installation.copy is not None
        effect = "each event is answered twice" if has_plugin else "the plugin was not installed beside them"
        switch = f"To use the plugin instead, take those lines out and run `recall setup {self.id}`."
        remedy = "Take those lines out." if has_plugin else switch
        return Fault(f"{files} has hook lines for recall-ls, so {effect}.", remedy)

    @property
    def absence(self) -> str:
        return f"{self.plugin.label} was not found: there is no `{self.plugin.program}` on PATH."

    @property
    def age(self) -> str:
        """Empty unless it is too old."""
        needed = f"is too old: the plugin needs {dotted(self.plugin.oldest)} or later."
        return f"{self.plugin.label} {dotted(self.version)} {needed}" * (() < self.version < self.plugin.oldest)

    def _read(self, name: str) -> dict[str, object] | None:
        if (content := read(path := self.folder / name, METADATA_LIMIT)) is None:
            return None
        if content.problem:
            raise RecallError(f"{path} {content.problem}.")
        try:
            if name.endswith(".toml"):
                return tomllib.loads(content.text)
            text = without_comments(content.text) if self.plugin.allows_comments else content.text
            value = json.loads(text) if text.strip() else {}
        except (ValueError, RecursionError) as error:
            raise RecallError(f"{path} does not parse: {error}.") from None
        if not isinstance(value, dict):
            raise RecallError(f"{path} does not hold a JSON object.")
        return value


def connections(assistants: Iterable[str], start: Path) -> list[Connection]:
    """Their programs are slow to start, so all are asked for their versions at once."""
    found = [Connection(one, start) for one in assistants]
    with ThreadPoolExecutor() as pool:
        for one in found:
            one.asked = pool.submit(version_of, one.program, one.plugin.moved_by) if one.program else None
    return found


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
