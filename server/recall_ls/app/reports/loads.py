"""How full the files are that an assistant loads at the start of a session."""

from pathlib import Path
from typing import Any

from recall_ls.core.files.kinds import Tier
from recall_ls.core.hosts.host import Load
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import working_words


def loads_of(collection: Collection) -> dict[Path, Load]:
    """A store's working memory is measured against its budget."""
    working = (file for file in collection.id_files if file.tier is Tier.WORKING)
    budget = {file.path: Load(working_words(collection), collection.settings.budget, "words") for file in working}
    files = collection.files.items() if collection.tuning.is_loaded else ()
    return budget | {path: load for path, file in files if (load := collection.load(file))}


def loads(collection: Collection) -> list[dict[str, Any]]:
    return [
        {"path": str(path), "used": load.used, "limit": load.limit, "unit": load.unit, "share": load.share}
        for path, load in loads_of(collection).items()
    ]
