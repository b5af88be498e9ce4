"""The tool that lists what is due for review."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from pydantic import BaseModel, Field

from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import counted
from recall_ls.mcp.calls import READS, Offset, Served, fitting, tools
from recall_ls.mcp.results import tool_result
from recall_ls.mcp.tools import Context, Tool
from recall_ls.mcp.wording import Worded

if TYPE_CHECKING:
    from recall_ls.app.commands.maintain import Review
    from recall_ls.app.recall.policy import Policy

_LONGEST_DETAIL = 900
_MOST_UNREAD = 3


class ReviewItem(BaseModel):
    id: str = Field(description="What recall_change takes")
    reason: str
    why: str
    detail: str = Field(description="The evidence, or the text")
    place: str = Field(description="Its file and line")
    other: str | None = Field(default=None, description="The path of the second text of a pair")
    actions: list[str] = Field(description="The first is the usual one. `open` means: read it, and judge.")


class ReviewResult(BaseModel):
    message: str
    items: list[ReviewItem]
    omitted: int = Field(description="Items left out for lack of room")


def tools_of(served: Served) -> list[Tool]:
    def recall_review(context: Context, offset: Offset = 0) -> Annotated[Worded, ReviewResult]:
        """Lists the memories that may be dead, finished, outdated, repeated, oversized or unused, with the evidence.

        Call it when the user asks to tidy or review memory. The items are candidates: read them and judge, ask the
        user, and then act with recall_change. It changes nothing.
        """
        from recall_ls.app.commands.maintain import review

        request, policy = served.request(context)
        found = review(request, policy=policy)
        items = list(_items(found, policy))
        lines = fitting([json.dumps(one.model_dump(exclude_none=True), ensure_ascii=False) for one in items[offset:]])
        end = offset + len(lines)
        summary = (f"{sentence}." for sentence in _summary(found, len(items), end))
        message = " ".join([*summary, *map(mask_secrets, found.unread[:_MOST_UNREAD])])
        result = ReviewResult(message=message, items=items[offset:end], omitted=len(items[end:]))
        return tool_result(result, message, "\n".join(lines))

    return tools({"Review memories": recall_review}, READS)


def _items(found: "Review", policy: "Policy") -> Iterator[ReviewItem]:
    """What is withheld as superseded is named, so that it can be archived, and is not quoted."""
    from recall_ls.app.recall.candidates import candidates_in
    from recall_ls.core.upkeep.entry import EntryMemory
    from recall_ls.core.upkeep.review import Reason

    withheld = candidates_in(found.request.workspace, found.request.scope, policy).withheld
    for item in found.items:
        memory = item.memory
        is_retired = item.reason is Reason.SUPERSEDED or (isinstance(memory, EntryMemory) and not memory.is_active)
        if is_retired or withheld.keys().isdisjoint(item.paths):
            detail = "" if is_retired else item.detail
            yield ReviewItem(
                id=mask_secrets(memory.id),
                reason=item.reason,
                why=item.why,
                detail=detail[:_LONGEST_DETAIL] + "…" * (len(detail) > _LONGEST_DETAIL),
                place=mask_secrets(f"{memory.file.path}:{item.line + 1}"),
                other=item.other and mask_secrets(str(item.other.path)),
                actions=list(item.actions),
            )


def _summary(found: "Review", count: int, end: int) -> Iterator[str]:
    from recall_ls.app.commands.review_walk import Walk

    yield counted(count, "item")
    yield from (gauge.sentence for gauge in Walk(found).gauges())
    if found.untagged:
        yield f"{counted(found.untagged, 'entry')} cannot come up until recall_fix has added IDs"
    if end < count:
        yield f"For the rest, call again with offset {end}"
