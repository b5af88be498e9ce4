"""Recall: ranked hits for a person, and what is clearly relevant for an assistant. It writes to no store."""

import os
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from recall_ls.app.passages import FilePassages, passages_of, subject_of
from recall_ls.app.workspace import Workspace
from recall_ls.core.errors import RecallError
from recall_ls.core.markdown.blocks import closing_line
from recall_ls.core.markdown.conflicts import conflicts
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.file import MemoryFile, Role, Tier
from recall_ls.core.memory.review import Status
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.ids import is_id
from recall_ls.core.text.lines import split_lines
from recall_ls.disk.discovery import Scope
from recall_ls.disk.user_cache import cache_folder
from recall_ls.search.engine import Engine, Match, ModelStatus, Reporter

SEARCH_LIMIT = 10
TOPIC_LIMIT = 5
MOST_ENTRIES = 10
LONGEST_QUERY = 10_000

_ID_SCORE = 10.0
_UNSETTLED = "[unsettled: a git merge conflict is open here, so either side may be wrong]"


class Hit(NamedTuple):
    path: Path
    line: int
    """From 1."""
    text: str
    heading: str | None
    id: str | None
    tier: Tier
    status: Status
    score: float

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"path": str(self.path), "tier": self.tier.value, "status": self.status.value}


class SearchAnswer(NamedTuple):
    hits: list[Hit]
    mode: str
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        return {"hits": [hit.to_json() for hit in self.hits], "mode": self.mode}


class Topic(NamedTuple):
    path: Path
    topic: str
    score: float
    body: str


class TopicAnswer(NamedTuple):
    markdown: str
    topics: list[Topic]
    entries: list[Hit]
    mode: str
    omitted: int
    """How many relevant topic files the limit kept out."""
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        return {
            "markdown": self.markdown,
            "topics": [{"path": str(path), "topic": topic, "score": score} for path, topic, score, _ in self.topics],
            "entries": [hit.to_json() for hit in self.entries],
            "mode": self.mode,
            "omitted": self.omitted,
        }


class Recall:
    def __init__(self, workspace: Workspace, reporter: Reporter, *, wait: bool) -> None:
        """Without `wait`, recall goes by keywords until the model and its index are ready."""
        self._workspace = workspace
        self._reporter = reporter
        self._wait = wait
        self._current: tuple[str | None, Engine] | None = None
        self._choosing = Lock()
        self._asking = Lock()

    def search(self, scope: Scope, query: str, limit: int = SEARCH_LIMIT) -> SearchAnswer:
        _check_request(query, limit)
        with self._asking:
            engine = self._engine()
            engine.warm_up()
            collections, owned = self._read(scope)
            files = [passages_of(*pair) for pair in owned]
            matches, mode = engine.search([file.passages for file in files], query, limit)
        named = _with_id(files, query.strip().removeprefix("^"))
        return SearchAnswer([_hit(files, match) for match in [*named, *matches][:limit]], mode, _warnings(collections))

    def topic(self, scope: Scope, task: str, limit: int = TOPIC_LIMIT) -> TopicAnswer:
        _check_request(task, limit)
        with self._asking:
            engine = self._engine()
            engine.warm_up()
            collections, owned = self._read(scope)
            files = [passages_of(collection, file) for collection, file in owned if not file.is_topic]
            readable = [file for _, file in owned if file.is_topic and file.text.strip()]
            subjects = [subject_of(file) for file in readable]
            relevant = engine.relevant([file.passages for file in files], subjects, task)
            chosen = [(readable[n], n, score) for n, score in relevant.topics[:limit]]
            topics = [
                Topic(file.path, subjects[n].topic, round(score, 4), _caveat(file) + engine.shorten(_body(file), task))
                for file, n, score in chosen
            ]
            hits = (_hit(files, match) for match in relevant.entries[:MOST_ENTRIES])
            entries = [hit._replace(text=engine.shorten(hit.text, task)) for hit in hits]
        task = " ".join(mask_secrets(task).split())
        warnings = _warnings(collections)
        if topics or entries:
            markdown = _markdown(task, topics, entries, {file.path: collection for collection, file in owned})
        elif readable or warnings or any(file.passages for file in files):
            markdown = f"No relevant memories found for: {task}"
        else:
            markdown = "No long-term memories found."
        return TopicAnswer(markdown, topics, entries, relevant.mode, len(relevant.topics) - len(chosen), warnings)

    def model(self) -> ModelStatus:
        return self._engine().status()

    def close(self) -> None:
        if self._current:
            self._current[1].close()

    def _engine(self) -> Engine:
        model = self._workspace.user_settings.model or os.environ.get("RECALL_MODEL") or None
        with self._choosing:
            if self._current is None or self._current[0] != model:
                self.close()
                self._current = model, Engine(model, cache_folder(), self._reporter, wait=self._wait)
            return self._current[1]

    def _read(self, scope: Scope) -> tuple[list[Collection], list[tuple[Collection, MemoryFile]]]:
        """The collections, and each of their files once."""
        collections = [self._workspace.collection(location) for location in scope.locations]
        owned: dict[Path, tuple[Collection, MemoryFile]] = {}
        for collection in collections:
            for path, file in collection.files.items():
                if file.role is not Role.GENERATED:
                    owned.setdefault(path, (collection, file))
        return collections, list(owned.values())


def _check_request(query: str, limit: int) -> None:
    if len(query) > LONGEST_QUERY:
        raise RecallError(f"The query has {len(query)} characters, over the limit of {LONGEST_QUERY:,}.")
    if limit < 1:
        raise RecallError(f"The limit must be 1 or more, not {limit}.")


def _with_id(files: Sequence[FilePassages], word: str) -> list[Match]:
    """An entry's text does not hold its ID, so a query for one is looked up. It outranks any mention."""
    places = ((group, index, one) for group, file in enumerate(files) for index, one in enumerate(file.origins))
    return [Match(group, index, _ID_SCORE) for group, index, one in places if one.id == word] if is_id(word) else []


def _hit(files: Sequence[FilePassages], match: Match) -> Hit:
    file = files[match.group]
    passage, (line, id_, status) = file.passages[match.index], file.origins[match.index]
    return Hit(
        file.path, line + 1, passage.text, passage.heading or None, id_, file.tier, status, round(match.score, 4)
    )


def _caveat(file: MemoryFile) -> str:
    return f"{_UNSETTLED}\n\n" if conflicts(file.document) else ""


def _body(file: MemoryFile) -> str:
    """A fence or comment that the file leaves open is closed, or it would take in the topics that follow."""
    body = "\n".join(split_lines(mask_secrets(file.body))).strip("\n")
    return "\n".join(filter(None, [body, closing_line(body)]))


def _markdown(task: str, topics: list[Topic], entries: list[Hit], owners: Mapping[Path, Collection]) -> str:
    parts = [f"## Recalled Memories: {task}"]
    for topic in topics:
        parts += f"### {topic.topic}", topic.body
    for path in dict.fromkeys(hit.path for hit in entries):
        parts.append(f"### {owners[path].name(path)}")
        in_file = sorted((hit for hit in entries if hit.path == path), key=lambda hit: (bool(hit.heading), hit.line))
        for heading, hits in groupby(in_file, key=lambda hit: hit.heading):
            parts.append("\n".join([*([f"**{heading}**"] if heading else []), *map(_bullet, hits)]))
    return "\n\n".join(filter(None, parts))


def _bullet(hit: Hit) -> str:
    return f"- {_UNSETTLED} {hit.text}" if hit.status is Status.UNSETTLED else f"- {hit.text}"


def _warnings(collections: Sequence[Collection]) -> list[str]:
    warnings: list[str] = []
    for one in collections:
        warnings += (f"{file.path} {file.problem}. It is not recalled." for file in one.files.values() if file.problem)
        if one.records.problem:
            warnings.append(f"{one.location.records} cannot be used, so superseded entries may pass for live ones.")
        if one.config.blocker and one.location.config:
            warnings.append(f"{one.location.config} cannot be used, so files that it excludes may be recalled.")
    return warnings
