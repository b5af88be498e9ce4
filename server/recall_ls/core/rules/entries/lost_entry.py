from collections.abc import Iterator
from dataclasses import dataclass

from recall_ls.core.advice import Advice, Remedy
from recall_ls.core.fixes import editing
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.memory.moved import MovedEntry, lost_entries
from recall_ls.core.operations import Plan
from recall_ls.core.plans.moves import append_entries
from recall_ls.core.rules import Context, Finding, Fix, MemoryFile, Role, Severity, Site, collection_rule
from recall_ls.core.text.edits import last_paragraph

_FOR_TOPICS = Advice(
    "perhaps because the topic was rewritten from an older copy. Restore it with ",
    Remedy("check --fix"),
    ", or accept the loss with ",
    Remedy("keep"),
)


@collection_rule("lost-entry", Severity.WARNING, Role.ENTRIES, Role.TOPIC)
def lost_entry(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """Text that recall-ls moved in the last 7 days is no longer in any file.

    An editor's undo, or an assistant that writes an old copy back, can erase a moved entry or the words that `trim`
    moved.

    Fix: restore the text, or let it go with `recall keep`.
    """
    store = context.collection
    # If the file that it went to is gone too, the store's first file tells of it.
    first = store.id_files[0] if file.gets_ids and context.moved else None
    here = [one for one in context.moved if store.files.get(one.path, first) is file]
    for one in lost_entries(store, here) if here else ():
        let_go = Advice(" with ", Remedy("forget", (one.entry.id,))) if one.entry.id else ""
        advice = Advice(
            "perhaps because of an undo in the editor. Restore it with the quick fix, or accept the loss", let_go
        )
        lost = f"“{excerpt(one.entry.text, 80)}” was moved to {store.name(one.path)}, and is now in no file, "
        message = Advice(lost, _FOR_TOPICS if file.is_topic else advice, ".")
        yield lost_entry.at(file.offsets.line(0), message, _Fixes(one))


@dataclass(frozen=True)
class _Fixes:
    lost: MovedEntry

    def __call__(self, site: Site) -> Iterator[Fix]:
        store, (path, entry) = site.context.collection, self.lost
        part = store.location.part_of(path)

        def restore() -> Plan:
            if site.file.is_topic:
                return editing(site.file, last_paragraph(site.file.text, entry.text))
            heading = store.host.destinations[part.tier][1] if part else ""
            return Plan((append_entries(store, path, [entry], heading)[0],))

        yield Fix(f"Restore “{excerpt(entry.text, 40)}”", restore, preferred=True, automatic=site.file.is_topic)
        yield Fix(f"Let “{excerpt(entry.text, 40)}” go", lambda: Plan(releases=(self.lost.key,)))
