from collections.abc import Iterator
from functools import partial

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.fixes import editing
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.index import append_line, index_line
from recall_ls.core.memory.review import is_marked_superseded
from recall_ls.core.memory.superseded import calls_itself_superseded
from recall_ls.core.operations import CreateFile, Plan
from recall_ls.core.plans.actions import Action
from recall_ls.core.plans.topics import plan_topic_upkeep
from recall_ls.core.rules import Context, Finding, Fix, MemoryFile, Role, Severity, Site, collection_rule
from recall_ls.core.text.wording import is_unicode

_SUPERSEDED = "it calls itself superseded"
_ADD_OR_DEMOTE = Advice("Add its line, or keep it out with ", Remedy("demote"))


@collection_rule("not-in-index", Severity.WARNING, Role.TOPIC)
def not_in_index(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """The index does not lead to this topic, so the assistant does not know that it exists.

    A link counts, also through other files, and so does a mention of the file's name. For a topic that calls itself
    superseded, this is only a hint.

    Fix: add the index line, or keep the topic out with `recall demote`.
    """
    folder = context.collection
    name, index = folder.host.index, folder.index
    if name is None or file.path in folder.indexed or (index and index.problem):
        return
    if folder.is_demoted(file) or is_marked_superseded(folder, file) or file.path in folder.called_superseded:
        return
    if index is None and any(
        other.role is Role.INDEX and other.folder == folder.root for other in folder.excluded.values()
    ):
        return
    cause = f"Nothing in {name} leads here" if index else f"This folder has no {name}"
    obstacle = _obstacle(file, folder)
    advice = f"recall-ls cannot add its line, because {obstacle}" if obstacle else _ADD_OR_DEMOTE
    message = Advice(f"{cause}, so {folder.host.label} starts a session without knowing of this memory. ", advice, ".")
    finding = not_in_index.at(file.offsets.line(0), message, _fixes)
    yield finding._replace(severity=Severity.HINT) if obstacle == _SUPERSEDED else finding


def _fixes(site: Site) -> Iterator[Fix]:
    file, folder, index = site.file, site.context.collection, site.context.collection.index

    def plan() -> Plan:
        edit = append_line(index.text if index else "", index_line(folder.root, file))
        assert edit
        new = CreateFile(folder.root / str(folder.host.index), folder.tuning.new_index + edit.text)
        return editing(index, edit) if index else Plan((new,))

    yield Fix(f"Add a line to {folder.host.index}", plan, True, automatic=True, obstacle=_obstacle(file, folder))
    yield Fix(
        "Keep it out of the index", partial(plan_topic_upkeep, folder, {file.path: Action.DEMOTE}, site.context.now)
    )


def _obstacle(file: MemoryFile, folder: Collection) -> str:
    text, line = folder.index.text if folder.index else "", index_line(folder.root, file)
    if calls_itself_superseded(file):
        return _SUPERSEDED
    if file.conflicts:
        return "it holds a merge conflict"
    if not is_unicode(line):
        return "its file name is not UTF-8, so no link can name it"
    if (edit := append_line(text, line)) is None:
        return f"{folder.host.index} ends inside a fence, a comment or a merge conflict"
    is_full = (load := folder.host.load(str(folder.host.index), text + edit.text, folder.tuning)) and load.overflow
    return f"{folder.host.index} is full, and one more line would not be loaded" if is_full else ""
