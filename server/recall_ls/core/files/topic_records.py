"""`.recall/topics.json`: the review state of a folder's topics, by their paths in it.

It is not in `metadata.json`, which marks a folder as a store, and not in the headers, which hosts rewrite.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any
from unicodedata import normalize

from recall_ls.core.files.records import read_records
from recall_ls.core.findings import FILE_START, Problem
from recall_ls.core.text import exact_json

FORMAT = 1
OF_SUPERSEDED_TEXT = ("status", "superseded_text", "demoted", "index_line", "index_place")
"""The fields that lapse when a superseded topic gets another text."""

Patch = Mapping[str, Mapping[str, Any] | None]
"""For each topic the fields to set, of which None removes one, or None to remove its record."""


@dataclass(frozen=True, eq=False)
class TopicRecords:
    text: str | None = None
    """None if there is no such file."""
    data: Mapping[str, Any] = field(default_factory=dict)
    problem: Problem | None = None

    def fields(self, name: str) -> Mapping[str, Any]:
        found: Mapping[str, Any] = self.data.get("topics", {}).get(normalize("NFC", name), {}) if self.data else {}
        return found

    @property
    def adopted(self) -> list[str]:
        return self._list("adopted")

    @property
    def adopted_files(self) -> dict[str, str]:
        """From the digest of each adopted file's folder and name to digests of what it held."""
        found = self.data.get("adopted_files")
        return {key: str(one) for key, one in found.items()} if isinstance(found, dict) else {}

    def has_removed(self, key: str) -> bool:
        """Whether we took a topic out of this folder of which another has a copy."""
        text = self.text or ""  # It counts also if it does not parse.
        return '"removed"' in text and f'"{_digest(key)}"' in text

    def _list(self, name: str) -> list[str]:
        return [one for one in found if isinstance(one, str)] if isinstance(found := self.data.get(name), list) else []

    def patched(
        self, patch: Patch, adopted: str = "", removed: Iterable[str] = (), adopted_files: Mapping[str, str] = {}
    ) -> str | None:
        """The file's next text, or None if nothing changes. Every other record and field stays.

        `adopted` is a folder whose memory has been copied here, and `removed` is for `has_removed`.
        """
        before = self.data.get("topics", {})
        topics = dict(before)
        for name, fields in patch.items():
            old = topics.pop(key := normalize("NFC", name), {})
            record = {} if fields is None else {**old, **fields}
            if record := {one: value for one, value in record.items() if value is not None}:
                topics[key] = record
        new = {"adopted": [adopted] if adopted else [], "removed": list(map(_digest, removed))}
        lists = {name: list(dict.fromkeys([*self._list(name), *some])) for name, some in new.items()}
        added: dict[str, Any] = {name: some for name, some in lists.items() if some != self._list(name)}
        if not adopted_files.items() <= self.adopted_files.items():
            added["adopted_files"] = {**self.adopted_files, **adopted_files}
        if topics == before and not added:
            return None
        data = {**self.data, "format": exact_json.Number(str(FORMAT)), "topics": topics, **added}
        return exact_json.rewritten("" if self.problem else self.text or "", data)


def _digest(key: str) -> str:
    """A name may tell what a purged topic said."""
    return blake2b(key.encode(errors="replace"), digest_size=8).hexdigest()


def read_topic_records(text: str) -> TopicRecords:
    read = read_records(text)
    if read.problem:
        message = read.problem.message.replace("metadata", "topics", 1)
        return TopicRecords(text, problem=read.problem._replace(message=message))
    if read.data and read.data.get("format") != exact_json.Number(str(FORMAT)):
        return unusable_topic_records(f"is not in format {FORMAT}, and may be from a later version of recall-ls")
    topics = read.data.get("topics", {})
    if not isinstance(topics, dict) or not all(isinstance(record, dict) for record in topics.values()):
        return unusable_topic_records("must map each topic's path to an object under `topics`")
    return TopicRecords(text, read.data)


def unusable_topic_records(cause: str) -> TopicRecords:
    message = f"topics.json {cause}. Mend it: until then nothing is written, and no model is sent this memory."
    return TopicRecords(problem=Problem(FILE_START, message))
