"""Messages as an editor shows them: with its own names for the commands that they mention, and their remedies."""

import os
from collections.abc import Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from recall_ls.app.workspace.projects import Projects
from recall_ls.core.advice import EditorRemedy, Remedy, remedies_in, spelled
from recall_ls.disk.paths import home_folder


class Phrasing:
    """In one of `names`, `{}` stands for the command's arguments."""

    def __init__(self, names: Mapping[str, str], projects: Projects | None = None) -> None:
        self._names, self._projects = names, projects
        self.named = lru_cache(maxsize=4096, typed=True)(partial(spelled, name=self._name))
        """Cached, since each keystroke sends the messages of all of a file's findings."""

    def text(self, message: str) -> str:
        """Given the projects, its paths start from the folder of one or of its memory, or else from the home."""
        text = f" {self.named(message)}"
        for top, short in (
            [*self._projects.short_names.items(), (home_folder(), f"~{os.sep}")] if self._projects else ()
        ):
            text = text.replace(f" {top}{os.sep}", f" {short}") if top else text
        return text[1:]

    def message(self, message: str, root: Path | None) -> dict[str, Any]:
        """`root` is the project that its remedies are for."""
        remedies = [
            {"command": one.command, "arguments": list(map(str, one.arguments)), "root": root and str(root)}
            for one in remedies_in(message)
        ]
        return {"message": self.text(message), "remedies": remedies}

    def _name(self, remedy: Remedy) -> str:
        name = None if isinstance(remedy, EditorRemedy) else self._names.get(remedy.command)
        return str(remedy) if name is None else name.replace("{}", remedy.words).rstrip()
