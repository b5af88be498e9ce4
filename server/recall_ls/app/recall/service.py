"""Recall: ranked hits for a person, and what is clearly relevant for an assistant. It writes to no store."""

from collections.abc import Callable, Sequence
from functools import partial
from threading import Lock
from typing import TypeVar

from recall_ls.app.recall.candidates import Candidate, Candidates, candidates_in
from recall_ls.app.recall.caveats import in_words
from recall_ls.app.recall.hits import SEARCH_LIMIT, TOPIC_LIMIT, check_request, hits_of, with_id
from recall_ls.app.recall.policy import ANY_MODEL, Policy
from recall_ls.app.recall.refreshing import InThread, Refresher
from recall_ls.app.recall.results import (
    ON_REPOSITORY,
    Hit,
    SearchAnswer,
    Topic,
    TopicAnswer,
    entries_markdown,
    topic_markdown,
)
from recall_ls.app.workspace.workspace import Workspace
from recall_ls.core.secrets import mask_secrets
from recall_ls.core.text.wording import clipped
from recall_ls.disk.discovery import Scope
from recall_ls.disk.user_folders import cache_folder
from recall_ls.search.engine import BODY_BUDGET, Engine
from recall_ls.search.excerpts.shorten import shorten_topic
from recall_ls.search.values import (
    Groups,
    Judgement,
    ModelStatus,
    Ranking,
    Relevance,
    Reporter,
    Situation,
    Subject,
    TopicMatch,
)

MOST_ENTRIES = 10
MOST_RELATED = 5

_LONGEST_DESCRIPTION = 1000

_Answer = TypeVar("_Answer", Ranking, Relevance)


class Recall:
    def __init__(
        self,
        workspace: Workspace,
        reporter: Reporter,
        *,
        wait: bool,
        budget: float = BODY_BUDGET,
        refresher: Refresher | None = None,
        lender: "Recall | None" = None,
    ) -> None:
        """Without `wait`, recall goes by keywords until the model and its index are ready. `budget` is the engine's.

        With a `lender` it uses that one's model, and keeps only its own indexes.
        """
        self._thread = InThread()
        self.refresh = refresher or self._thread
        self._workspace = workspace
        self._reporter = reporter
        self._wait, self._budget = wait, budget
        self._lender = lender
        self._current: tuple[object, Engine] | None = None
        self._choosing = Lock()
        self._asking = Lock()

    def search(
        self, scope: Scope, query: str, limit: int = SEARCH_LIMIT, policy: Policy | None = None, seconds: float = 0
    ) -> SearchAnswer:
        """Without a policy, it is for a person. It waits for `seconds` as `topic` does for `model_seconds`."""
        check_request(query, limit)
        with self._asking:
            engine, memories = self._prepare(scope, policy)
            files, is_live_only = [*memories.others, *memories.topics], policy and not policy.gives_retired
            spare = sum(not one.live for file in files for one in file.content.passages) if is_live_only else 0
            ask = partial(engine.search, _groups(memories.others), query, limit + spare, _groups(memories.topics))
            matches, mode, terms = _best_answer(engine, ask, seconds)
        found = [*with_id((file.content for file in files), query), *matches]
        found = [one for one in found if not is_live_only or files[one.group].content.passages[one.index].live]
        hits = hits_of(found, partial(memories.hit_at, files), terms)[:limit]
        return SearchAnswer([_with_caveat(memories, one) for one in hits] if policy else hits, mode, memories.warnings)

    def topic(
        self, scope: Scope, task: str, limit: int = TOPIC_LIMIT, model_seconds: float = 0, policy: Policy = ANY_MODEL
    ) -> TopicAnswer:
        """A model that is on disk gets so long to load and to index the memories."""
        check_request(task, limit)
        with self._asking:
            engine, memories = self._prepare(scope, policy)
            ask = partial(engine.relevant, _groups(memories.others), _groups(memories.topics), task)
            relevant = _best_answer(engine, ask, model_seconds)
            hits = hits_of(relevant.entries[:MOST_ENTRIES], partial(memories.hit_at, memories.others), frozenset())
            entries = [hit._replace(text=engine.shorten(hit.text, task), start=0) for hit in hits]
        entries = [_with_caveat(memories, one) for one in entries]
        chosen, omitted = relevant.topics[:limit], relevant.topics[limit:]
        topics = [_topic(memories, match) for match in chosen]
        related = [_topic(memories, match) for match in [*omitted, *relevant.related][:MOST_RELATED]]
        parts = [
            _section(memories.topics[match.number], topic, match) for topic, match in zip(topics, chosen, strict=True)
        ]
        parts += entries_markdown(entries, lambda path: memories.by_path[path].collection.name(path))
        task = " ".join(mask_secrets(task).split())
        if parts:
            sources = [*(one.source for one in topics), *(one.source for one in entries)]
            caveat = [ON_REPOSITORY] * any(one.is_tracked for one in sources)
            markdown = "\n\n".join([f"## Recalled Memories: {task}", *caveat, *parts])
        elif memories.topics or memories.warnings or memories.withheld or any(_groups(memories.others)):
            markdown = f"No relevant memories found for: {task}"
        else:
            markdown = "No long-term memories found."
        return TopicAnswer(markdown, topics, entries, related, relevant.mode, len(omitted), memories.warnings)

    def relevant(self, memories: Candidates, prompt: str, model_seconds: float = 0) -> Relevance:
        """What passes the gate of `topic`, for a prompt of any length. A model on disk gets so long to load."""
        with self._asking:
            engine = self._engine()
            engine.warm_up()
            engine.await_model(model_seconds)
            return engine.relevant(_groups(memories.others), _groups(memories.topics), prompt)

    def judge(self, memories: Groups, subjects: Sequence[Subject], situation: Situation) -> Judgement:
        with self._asking:
            return self._engine().judge(memories, subjects, situation)

    def model(self) -> ModelStatus:
        return self._engine().status()

    def close(self) -> None:
        self._thread.finish()
        self._close_engine()

    def _close_engine(self) -> None:
        if self._current and not self._lender:
            self._current[1].close()

    def _engine(self) -> Engine:
        lent = self._lender and self._lender._engine()
        model = None if lent else self._workspace.model
        with self._choosing:
            if self._current is None or self._current[0] != (lent, model):
                self._close_engine()
                self._current = (lent, model), lent.sibling() if lent else self._new_engine(model)
            return self._current[1]

    def _new_engine(self, model: str | None) -> Engine:
        return Engine(model, cache_folder(), self._reporter, wait=self._wait, budget=self._budget)

    def _prepare(self, scope: Scope, policy: Policy | None) -> tuple[Engine, Candidates]:
        """The model loads while the files are read."""
        engine = self._engine()
        engine.warm_up()
        memories = candidates_in(self._workspace, scope, policy)
        self.refresh(memories.collections if policy else ())
        return engine, memories


def _best_answer(engine: Engine, ask: Callable[[], _Answer], seconds: float) -> _Answer:
    """The first try starts the indexing, which is then waited for."""
    answer = ask()
    return ask() if answer.mode == "keyword" and engine.await_model(seconds, and_index=True) else answer


def _groups(files: Sequence[Candidate]) -> Groups:
    return [file.content.passages for file in files]


def _with_caveat(memories: Candidates, hit: Hit) -> Hit:
    return hit._replace(caveat=in_words(memories.by_path[hit.path].caveats(hit.line - 1), hit.excerpt().text))


def _topic(memories: Candidates, match: TopicMatch) -> Topic:
    memory = memories.topics[match.number]
    path, description = memory.file.path, clipped(memory.content.description, _LONGEST_DESCRIPTION)
    facts = round(match.score, 4), memories.age_in_days(path), memories.source(memory)
    return Topic(path, memory.title, description, *facts, in_words(memory.caveats(), description))


def _section(memory: Candidate, topic: Topic, match: TopicMatch) -> str:
    body = shorten_topic(memory.body, memory.content.passages, match.passages)
    return topic_markdown(topic, body, bare=memory.is_bare, unsettled=bool(memory.file.conflicts))
