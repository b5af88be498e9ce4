"""`.recall/topics.json`: the review state of a folder's topics, by their paths in it.

It is not in `metadata.json`, which marks a folder as a store, and not in the headers, which hosts rewrite.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

from recall_ls.core.findings import FILE_START, Problem
from recall_ls.core.memory.records import Record, read_record, read_records
from recall_ls.core.text import exact_json
from recall_ls.core.text.lines import line_end_of

FORMAT = 1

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

    def get(self, name: str) -> Record:
        return read_record(fields) if (fields := self.fields(name)) else Record()

    def patched(self, patch: Patch, adopted: str = "") -> str | None:
        """The file's next text, or None if nothing changes. Every other record and field stays.

        `adopted` is a folder whose memory has been copied here.
        """
        before = self.data.get("topics", {})
        topics = dict(before)
        for name, fields in patch.items():
            old = topics.pop(key := normalize("NFC", name), {})
            record = {} if fields is None else {**old, **fields}
            if record := {one: value for one, value in record.items() if value is not None}:
                topics[key] = record
        sources = known if isinstance(known := self.data.get("adopted"), list) else []
        added = {"adopted": [*sources, adopted]} if adopted and adopted not in sources else {}
        if topics == before and not added:
            return None
        text = exact_json.dumps({**self.data, "format": exact_json.Number(str(FORMAT)), "topics": topics, **added})
        return text.replace("\n", line_end_of(self.text or ""))


def read_topic_records(text: str) -> TopicRecords:
    read = read_records(text)
    if read.problem:
        return TopicRecords(
            problem=read.problem._replace(message=read.problem.message.replace("metadata", "topics", 1))
        )
    if read.data and read.data.get("format") != exact_json.Number(str(FORMAT)):
        return unusable_topic_records(f"is not in format {FORMAT}, and may be from a later version of recall-ls")
    topics = read.data.get("topics", {})
    if not isinstance(topics, dict) or not all(isinstance(record, dict) for record in topics.values()):
        return unusable_topic_records("must map each topic's path to an object under `topics`")
    return TopicRecords(text, read.data)


def unusable_topic_records(cause: str) -> TopicRecords:
    return TopicRecords(problem=Problem(FILE_START, f"topics.json {cause}. Mend it: until then nothing is written."))
