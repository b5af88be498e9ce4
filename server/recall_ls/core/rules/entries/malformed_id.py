from collections.abc import Iterator

from recall_ls.core.advice import Advice, Remedy, joined
from recall_ls.core.rules import Chunk, Finding, Fix, Records, Severity, Site, chunk_rule
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.ids import flaw, respelled
from recall_ls.core.text.wording import clipped


@chunk_rule("malformed-id", Severity.WARNING)
def malformed_id(chunk: Chunk, _: Records) -> Iterator[Finding]:
    """An ID is misspelled, or a line ends in a word that starts with `^` and is not an ID.

    Tagging skips the entry. Put text such as `^18.2` in backticks.

    Fix: run `recall migrate`.
    """
    for row, entry in chunk.entries:
        for mark in entry.malformed:
            problem = f"`^{clipped(mask_secrets(mark.word.removeprefix('^')), 40)}` is not an ID: {flaw(mark.word)}."
            if respelled(mark.word):
                advice: str = Advice("Run ", Remedy("migrate"), " to respell it and keep its record.")
            else:
                advice = "An ID is `^tr` and ten lowercase hex digits. If this is text, put it in backticks."
            yield malformed_id.at(mark.span(row), joined([problem, advice]), _fixes if respelled(mark.word) else None)


def _fixes(site: Site) -> Iterator[Fix]:
    yield Fix("Migrate the store's drifted IDs…", "migrate", in_bulk=True)
