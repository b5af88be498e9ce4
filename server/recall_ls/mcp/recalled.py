"""What `recall_topic` and `recall_search` answer. `results.py` has the schemas of their data."""

import json
from collections.abc import Callable
from typing import Any

from recall_ls.app.recall.results import (
    EXCERPT_WIDTH,
    FROM_REPOSITORY,
    HEADING_SEPARATOR,
    Hit,
    SearchAnswer,
    Topic,
    TopicAnswer,
    age_in_words,
    marked,
)
from recall_ls.app.recall.service import MOST_ENTRIES
from recall_ls.core.files.kinds import Status
from recall_ls.core.text.measure import tokens
from recall_ls.core.text.wording import counted
from recall_ls.mcp.wording import (
    MOST_HITS,
    MOST_TOKENS,
    Worded,
    cut,
    first_warnings,
    scaled,
    spelled_name,
    spelled_out,
    worded,
)
from recall_ls.search.excerpts.shorten import shorten

_NAME_WIDTH = 120
_LEAST_WIDTH = 60
_SHRINKING_STEPS = 20
_RELATED = "Possibly related. Read the file of any that bears on the task:"


def topic_result(answer: TopicAnswer) -> Worded:
    whole = spelled_out(answer.markdown)

    def build(share: float) -> Worded:
        width = int(EXCERPT_WIDTH * share**3)  # The Markdown has the same text, so the data gives way first.
        markdown = shorten(whole, lambda pieces: [0.0] * len(pieces), int(MOST_TOKENS * share))
        related, warnings = (
            [_topic(one, int(EXCERPT_WIDTH * share)) for one in answer.related],
            first_warnings(answer.warnings, share),
        )
        data = {
            "markdown": markdown,
            "topics": [_topic(topic, width) for topic in answer.topics],
            "entries": [_hit(hit, width) for hit in answer.entries[: scaled(MOST_ENTRIES, share)]],
            "related": related,
            "mode": answer.mode,
            "omitted": answer.omitted,
            "warnings": warnings,
        }
        return worded(
            data,
            markdown,
            "\n".join([_RELATED, *map(_topic_as_text, related)]) if related else "",
            f"{counted(answer.omitted, 'more relevant file')} left out." if answer.omitted else "",
            *(f"Warning: {warning}" for warning in warnings),
        )

    return _within_bound(build)


def search_result(answer: SearchAnswer) -> Worded:
    def build(share: float) -> Worded:
        hits = [_hit(hit, int(EXCERPT_WIDTH * share)) for hit in answer.hits[: scaled(MOST_HITS, share)]]
        omitted, warnings = len(answer.hits) - len(hits), first_warnings(answer.warnings, share)
        return worded(
            {"hits": hits, "omitted": omitted, "mode": answer.mode, "warnings": warnings},
            *(list(map(_hit_as_text, hits, (hit.source.shown for hit in answer.hits))) or ["No hits."]),
            f"{counted(omitted, 'more hit')} left out." if omitted else "",
            *(f"Warning: {warning}" for warning in warnings),
        )

    return _within_bound(build)


def _within_bound(build: Callable[[float], Worded]) -> Worded:
    """A host may show its model either part. The text says no more than the data, which is therefore measured."""
    for step in range(_SHRINKING_STEPS):
        text, data = build(0.8**step)
        if tokens(json.dumps(data, ensure_ascii=False)) <= MOST_TOKENS:
            break
    return text, data


def _hit(hit: Hit, width: int) -> dict[str, Any]:
    headings = [cut(heading, min(_NAME_WIDTH, max(width, _LEAST_WIDTH))) for heading in hit.headings]
    return {
        "path": spelled_name(hit.path),
        "line": hit.line,
        "text": spelled_out(hit.excerpt(max(width, _LEAST_WIDTH)).text),
        "heading": headings[-1] if headings else None,
        "headings": headings,
        "id": hit.id,
        "tier": hit.tier.value,
        "status": hit.status.value,
        "score": hit.score,
        "age_days": hit.age_days,
        "source": cut(hit.source.label, _NAME_WIDTH),
        "origin": hit.source.origin,
        "caveat": hit.caveat,
    }


def _topic(topic: Topic, width: int) -> dict[str, Any]:
    texts = {"topic": cut(topic.topic, _NAME_WIDTH), "description": cut(topic.description, max(width, _LEAST_WIDTH))}
    return topic.to_json() | texts | {"path": spelled_name(topic.path)}


def _topic_as_text(topic: dict[str, Any]) -> str:
    place = topic["path"] + f" ({FROM_REPOSITORY})" * (topic["origin"] != "local")
    summary = ": ".join(filter(None, (topic["topic"], topic["description"])))
    return f"- {place}: {summary}" + f" {marked(topic['caveat'])}".rstrip()


def _hit_as_text(hit: dict[str, Any], source: str) -> str:
    place, status = f"{hit['path']}:{hit['line']}", f"[{hit['status']}]" * (hit["status"] != Status.ACTIVE)
    labels = place, HEADING_SEPARATOR.join(hit["headings"]), status, age_in_words(hit["age_days"]), source
    return "\n  ".join(
        ["  ".join(filter(None, labels)), *hit["text"].split("\n"), *filter(None, [marked(hit["caveat"])])]
    )
