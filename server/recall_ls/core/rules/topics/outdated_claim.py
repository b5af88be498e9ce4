from collections.abc import Iterator

from recall_ls.core.files.kinds import Status
from recall_ls.core.markdown.header.quoting import excerpt
from recall_ls.core.memory.claims.reading import ClaimMention, claim_mentions
from recall_ls.core.memory.claims.values import Kind, Refuted
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.review import status_of, topic_status
from recall_ls.core.rules import Context, Finding, MemoryFile, Role, Severity, collection_rule

_SAID = {
    Kind.OPEN: "Memory calls pull request {} open",
    Kind.VERSION: "Memory gives {} as the current version",
    Kind.UNBUILT: "Memory says that `{}` is still to be made",
}


@collection_rule("outdated-claim", Severity.INFORMATION, Role.TOPIC, Role.INDEX, Role.NOTES, Role.ENTRIES)
def outdated_claim(file: MemoryFile, context: Context) -> Iterator[Finding]:
    """Memory calls a merged pull request open, gives an old version as current, or plans a file that exists.

    The evidence comes from git's history, where a rebase merge leaves no trace, and from manifests such as
    `package.json`. The wording is recognised mainly in English. Names in the code are not checked, because nearly all
    such reports would be false. Reword the sentence yourself.
    """
    for one in outdated_mentions(context.collection, file, context.refuted):
        said, evidence = _SAID[one.claim.kind].format(excerpt(one.claim.subject, 120)), context.refuted[one.claim]
        against = excerpt(f"{evidence.clause}{evidence.detail}", 300)
        yield outdated_claim.at(one.span, f"{said}, but {against}. Update or remove that statement.")


def outdated_mentions(collection: Collection, file: MemoryFile, refuted: Refuted) -> list[ClaimMention]:
    mentions = list(claim_mentions(file, refuted)) if refuted else []
    if not mentions or topic_status(collection, file) is not Status.ACTIVE:
        return []
    records = collection.records
    return [
        one
        for one in mentions
        if not one.node or status_of(one.node, one.headings, file.tier, records) is Status.ACTIVE
    ]
