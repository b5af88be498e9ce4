from collections.abc import Iterator

from recall_ls.core.files.kinds import Tier
from recall_ls.core.findings import Place
from recall_ls.core.operations import Plan
from recall_ls.core.plans.actions import Action
from recall_ls.core.plans.moves import Move, destination, plan_moves
from recall_ls.core.plans.upkeep import plan_upkeep
from recall_ls.core.rules import Context, Finding, Fix, MemoryFile, Role, Severity, Site, collection_rule, whole_line
from recall_ls.core.twins.entries import live_entries


@collection_rule("duplicate-entry", Severity.INFORMATION, Role.ENTRIES, in_order=True)
def duplicate_entry(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """Two live entries say the same thing.

    They may differ in case, punctuation, filler words, common endings and one harmless word, but not in a number, name,
    negation or tense. Paraphrases are missed. Only a store's first 250,000 live entries are compared.

    Fix: archive this copy.
    """
    store, twins = context.collection, context.twins
    for line, chunk, headings in file.document.sections if twins and file.is_live else ():
        for row, entry in (pair for pair in live_entries(chunk, headings, store.records) if pair[1].text in twins):
            own = Place(file.path, whole_line(line + row, entry.lines[0]))
            # Copies that share an ID are a `duplicate-id`, which says more.
            others = (t.place for t in twins[entry.text] if t.place != own and not (t.id and t.id == entry.id))
            if twin := next(others, None):
                message = f"This says the same as {store.where(twin)}. Archive one of them."
                yield duplicate_entry.at(own.span, message, _fixes, (twin,))


def _fixes(site: Site) -> Iterator[Fix]:
    store = site.context.collection
    line, entry = site.entry

    def archive() -> Plan:
        if entry.id:
            return plan_upkeep(store, {entry.id: Action.ARCHIVE}, site.context.now)
        return Plan(plan_moves(store, [Move(site.file, line, entry, Tier.ARCHIVE)]))

    yield Fix(
        "Archive this copy", archive, done=f"Archived 1 entry in {store.name(destination(store, Tier.ARCHIVE)[0])}."
    )
