"""`model`: puts a model in the user's settings, once it has been seen to work."""

import os
from pathlib import Path

from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.errors import RecallError
from recall_ls.core.secrets import find_secrets
from recall_ls.disk.paths import absolute
from recall_ls.disk.settings_writer import plan_setting
from recall_ls.search.embedding.download import Backoff, download
from recall_ls.search.embedding.files import (
    SHORT_NAMES,
    DamagedModelError,
    ModelError,
    in_folder,
    is_hub_name,
    on_disk,
)
from recall_ls.search.values import Reporter

_OFF = "off"
_NAMES = {**SHORT_NAMES, _OFF: _OFF}


def prepare(workspace: Workspace, spelled: str, start: Path, reporter: Reporter) -> str:
    """Downloads and loads a model, and gives its name for `turn_on`. A relative folder starts at `start`."""
    name = _name(spelled.strip(), start)
    plan_setting("model", name)  # Settings that cannot be written are refused before a download.
    try:
        if name != _OFF:
            load(name, reporter)
    except ModelError as error:
        kept = "the small model still works as before" if workspace.model is None else f"`model` is {workspace.model}"
        raise RecallError(f"{error}. Nothing was changed, and {kept}.") from None
    return name


def turn_on(workspace: Workspace, name: str) -> str:
    """Gives what to tell the user."""
    edit = plan_setting("model", name)
    edit.make()
    done = f"The model is now {name}. That is saved in {edit.path}."
    if (in_force := workspace.model) == name:
        return done
    by = "RECALL_MODEL" if in_force == os.environ.get("RECALL_MODEL") else "the editor's setting `model`"
    return f"{edit.path} now sets the model to {name}, but {by} overrides that with {in_force}. Remove the override."


def _name(spelled: str, start: Path) -> str:
    if not spelled or not spelled.isprintable() or find_secrets(spelled):
        raise RecallError(
            f"The model must be {', '.join(_NAMES)}, a name on Hugging Face or a folder, and must not contain a secret."
        )
    folder = absolute(spelled if spelled.startswith("~") else start / spelled)
    is_folder = os.path.exists(folder) or not is_hub_name(spelled)  # noqa: PTH110 (Path.exists can raise)
    return _NAMES.get(spelled.lower()) or (str(folder) if is_folder else spelled)


def load(name: str, reporter: Reporter) -> None:
    """The user has asked, so an earlier failure is no reason to wait."""
    try:
        from recall_ls.search.embedding.model import Model
    except ImportError as error:
        raise ModelError(f"No model can run here, because {error.name} is not installed") from None

    files = on_disk(name)
    try:
        if files:
            Model(files)
            return
    except DamagedModelError:
        if not is_hub_name(name):
            raise
    Model(in_folder(download(name, Backoff(Path(os.devnull), name), reporter, awaited=True, again=bool(files)), name))
