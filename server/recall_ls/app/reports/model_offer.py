"""The offer of the multilingual model. It is for the user, and never for an assistant."""

from collections.abc import Iterable

from recall_ls.app.reports.language import is_mostly_foreign
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.memory.collection import Collection
from recall_ls.disk.notices import is_first_mark
from recall_ls.disk.user_folders import state_folder
from recall_ls.search.embedding.files import MULTILINGUAL_MEGABYTES
from recall_ls.search.values import ModelStatus

_OFFER = Advice(
    "This project's memory is mostly not in English, and a multilingual model recalls such memory better. ",
    Remedy("model multilingual"),
    f" downloads it ({MULTILINGUAL_MEGABYTES} MB) and turns it on.",
)
_SHOWN = "offered/multilingual-model.1"
"""An empty folder. An offer of another model gets the next number."""


def model_offer(workspace: Workspace, model: ModelStatus, memory: Iterable[Collection | None]) -> list[str]:
    """One message, or none. `memory` is that of one project, and is not looked at if the user has chosen a model."""
    is_open = workspace.model is None and model.state != "off"
    return [_OFFER] if is_open and is_mostly_foreign(filter(None, memory)) else []


def is_first_offer() -> bool:
    """True for one call of all that a user's editors make. Where that cannot be remembered, it is for none."""
    folder = state_folder()
    return folder is not None and is_first_mark(folder, _SHOWN)
