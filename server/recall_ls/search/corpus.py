"""The passages of one recall as flat arrays, with their keyword index."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from recall_ls.search.arrays import Flags, Floats, Rows
from recall_ls.search.lexical.dates import Date, days_apart
from recall_ls.search.lexical.index import KeywordIndex
from recall_ls.search.lexical.vocabulary import Vocabulary
from recall_ls.search.values import FileGroup, Groups, Match, Passage

_NEIGHBOUR_DECAY = 0.8
"""What a match in a neighbouring passage is worth, for each step away."""
_NEIGHBOURS = 3
_HALF_LIFE_DAYS = 7
_FULL_STOPS = ".。"


class Corpus:
    """`texts` holds each passage's text, a row each, and then the distinct labels: the headings and titles."""

    def __init__(self, groups: Groups, topics: Groups, vocabulary: Vocabulary) -> None:
        self.topics: Rows = np.arange(len(topics)) + len(groups)
        """The numbers of the groups that are topics, which are the last."""
        self.groups: Groups = (*groups, *topics)
        groups = self.groups
        passages = [passage for group in groups for passage in group]
        self.size = len(passages)
        self.live: Flags = np.array([passage.live for passage in passages], bool)
        self.entry: Flags = np.array([passage.purpose == "entry" for passage in passages], bool)
        self.header: Flags = np.array([passage.purpose in ("header", "alias") for passage in passages], bool)
        self.header[: self.size - sum(map(len, topics))] = False  # An archived topic has aliases too.
        self.alias: Flags = np.array([passage.purpose == "alias" for passage in passages], bool)
        self.body: Flags = np.array([passage.purpose == "body" for passage in passages], bool)

        labels: dict[str, int] = {}
        runs = [
            (labels.setdefault(heading, len(labels)), labels.setdefault(title, len(labels)), len(list(run)))
            for group in groups
            for (heading, title), run in groupby(group, lambda passage: (passage.heading, passage.title))
        ]
        headings, titles, lengths = np.array(runs, np.intp).reshape(-1, 3).T
        self.headings: Rows = np.repeat(headings, lengths) + self.size
        self.titles: Rows = np.repeat(titles, lengths) + self.size
        self._labels = list(labels)
        self._run_labels, self._run_lengths = (headings + self.size, titles + self.size), lengths
        self.count = self.size + len(labels)
        """How many texts there are."""
        for group in groups:
            if group and isinstance(group, FileGroup):
                vocabulary.learn(group)
        self.keywords = KeywordIndex(vocabulary, self.texts)
        self._sections = np.repeat(np.arange(len(runs)), lengths)
        self.starts: Rows = np.cumsum([0, *map(len, groups)])
        self.group_of: Rows = np.repeat(np.arange(len(groups)), np.diff(self.starts))

    def __getstate__(self) -> dict[str, object]:
        """Without the passages, which most queries do not read. Whoever loads it sets `groups` again."""
        found = {"paragraph_of": self.paragraph_of, "live_copies": self.live_copies}
        return {name: value for name, value in vars(self).items() if name not in ("groups", "texts")} | found

    @cached_property
    def texts(self) -> list[str]:
        return [passage.text for group in self.groups for passage in group] + self._labels

    def text(self, row: int) -> str:
        """It reads one group only."""
        if row >= self.size:
            return self._labels[row - self.size]
        group, index, _ = self.match(row, 0)
        return self.groups[group][index].text

    def is_of(self, groups: Groups, topics: Groups) -> bool:
        """Tuples compare by identity first, so unchanged files cost nothing."""
        return len(self.topics) == len(topics) and self.groups == (*groups, *topics)

    def max_by_topic(self, values: Floats) -> Floats:
        """Reduces the last axis from passages to topics."""
        return np.maximum.reduceat(values, self.starts[self.topics], axis=-1)

    def sum_by_topic(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts[self.topics], axis=-1)

    def touched(self, counts: Floats) -> tuple[Rows, Rows]:
        """Each pair of a word and a passage that has it, itself or in a label. `counts` has a column for each text."""
        is_in = counts > 0
        by_run = is_in.take(self._run_labels[0], 1) | is_in.take(self._run_labels[1], 1)
        is_touched = is_in[:, : self.size] | np.repeat(by_run, self._run_lengths, 1)
        return np.divmod(np.flatnonzero(is_touched), max(self.size, 1))

    def match(self, row: int, score: float) -> Match:
        group = int(self.group_of[row])
        return Match(group, int(row - self.starts[group]), float(score))

    def with_neighbours(self, matches: Floats, rows: Rows) -> Floats:
        """Lets each passage (columns, for ascending `rows`) borrow matches from those next to it under its heading.

        Notes that follow each other continue each other: one names the trip, and the next says who came.
        """
        spread = matches.copy()
        sections = self._sections[rows]
        for step in range(1, min(_NEIGHBOURS + 1, len(rows))):
            apart = rows[step:] - rows[:-step]
            near = (sections[step:] == sections[:-step]) & (apart <= _NEIGHBOURS)
            worth = np.where(near, np.float32(_NEIGHBOUR_DECAY) ** apart.astype(np.float32), 0)
            np.maximum(spread[:, step:], matches[:, :-step] * worth, out=spread[:, step:])
            np.maximum(spread[:, :-step], matches[:, step:] * worth, out=spread[:, :-step])
        return spread

    def date_match(self, dates: Sequence[Date]) -> Floats:
        """1 for a passage whose text, heading or title names one of the dates, and less the further off it is."""
        near = np.zeros(self.count, np.float32)
        if dates:
            for date, rows in self.keywords.dates().items():
                gap = min(days_apart(date, wanted) for wanted in dates)
                near[rows] = np.maximum(near[rows], 1 / (1 + gap / _HALF_LIFE_DAYS))
        return np.maximum(near[: self.size], np.maximum(near[self.headings], near[self.titles]))

    @cached_property
    def paragraph_of(self) -> Rows:
        """Rows with one number make one hit: the parts of a paragraph, and a description that only repeats it."""
        numbers: Rows = np.cumsum([not passage.continues for group in self.groups for passage in group])
        for start, group in zip(self.starts.tolist(), self.groups, strict=False):
            if repeated := _repeated_by_description(group):
                numbers[start] = numbers[start + repeated]
        return numbers

    @cached_property
    def live_copies(self) -> tuple[Rows, Rows]:
        """The rows that are not live but have a live copy, and those copies."""
        live = {self.texts[row]: row for row in np.flatnonzero(self.live).tolist()}
        pairs = [(row, live[self.texts[row]]) for row in np.flatnonzero(~self.live).tolist() if self.texts[row] in live]
        dead, copies = np.array(pairs, np.intp).reshape(-1, 2).T
        return dead, copies


def _repeated_by_description(group: tuple[Passage, ...]) -> int | None:
    """The position of the passage that says the same as a topic's description, as in a memory of one sentence."""
    if not group or group[0].purpose == "entry" or not group[0].text.startswith(name := f"{group[0].title}: "):
        return None
    description = group[0].text.removeprefix(name).rstrip(_FULL_STOPS)
    same = (
        at for at, one in enumerate(group) if one.purpose != "alias" and one.text.rstrip(_FULL_STOPS) == description
    )
    return next(same, None)
