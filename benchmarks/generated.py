"""Generated memory, the same on every run."""

import json
import random
import re
from datetime import UTC, datetime
from pathlib import Path

from recall_ls.core.text.dates import timestamp

SETTLED_SECONDS = 3
"""A file that was written more recently is read again on every request."""

_FIRST_FILE, _OTHER_FILES = 2000, 500
_WHO = "The billing team|Our importer|The mobile app|A nightly job|The search service|Support|The gateway|The auditor"
_DOES = "retries|validates|archives|rejects|encrypts|reports|caches|merges|throttles|exports|reviews|schedules"
_WHAT = "late invoices|user avatars|shipping labels|expired sessions|tax records|push tokens|stock counts|error logs"


def write_store(root: Path, entries: int, *, tagged: bool = True) -> Path:
    """Writes a store with no findings for any Markdown linter, and returns its largest file: up to 2,000 entries."""
    rng = random.Random(0)
    registers = root / "memory" / "registers"
    registers.mkdir(parents=True)
    (root / ".git").mkdir()
    ids = [f"tr{number:010x}" for number in range(entries)]
    texts = [_sentence(rng) for _ in ids]
    lines = [f"- {texts[number]}, OPS-{number}{f' ^{id_}' * tagged}\n" for number, id_ in enumerate(ids)]
    starts = [0, *range(_FIRST_FILE, entries, _OTHER_FILES)]
    for start, end in zip(starts, [*starts[1:], entries], strict=True):
        (registers / f"from-{start}.md").write_text(f"# From {start}\n\n{''.join(lines[start:end])}", "utf-8")
    if tagged:
        now = timestamp(datetime.now(UTC))
        record = {"created_at": now, "last_reviewed_at": now, "pinned": False, "snoozed_until": None}
        records = dict.fromkeys(ids, record | {"status": "active", "tier": "register"})
        (root / "memory" / ".recall").mkdir()
        (root / "memory" / ".recall" / "metadata.json").write_text(json.dumps(records, indent=2), "utf-8")
    return registers / "from-0.md"


def write_topics(root: Path, topics: int, *, first_bytes: int = 1000) -> Path:
    """Writes Claude Code's folder for the project `root`, and returns it. Topics have 1 kB each, but for the first.

    An index line has 123 characters, so 200 topics fill the index by both of its limits.
    """
    rng = random.Random(0)
    folder = Path.home() / ".claude" / "projects" / re.sub("[^A-Za-z0-9]", "-", str(root)) / "memory"
    folder.mkdir(parents=True)
    (root / ".git").mkdir(exist_ok=True)
    index = ["# Memory\n\n"]
    for number in range(topics):
        text = f"---\nname: topic-{number}\ndescription: {_sentence(rng)}\nmetadata:\n  type: project\n---\n"
        while len(text) < (1000 if number else first_bytes):
            text += _section(rng, topics, len(text))
        (folder / f"topic-{number}.md").write_text(text, "utf-8")
        line = f"- [Topic {number}](topic-{number}.md) — {'; '.join(_sentence(rng) for _ in range(4))}"
        index.append(f"{line[:122]}.\n")
    (folder / "MEMORY.md").write_text("".join(index), "utf-8")
    return folder


def _section(rng: random.Random, topics: int, number: int) -> str:
    """A heading, a paragraph, a list and code, with a link of each kind and a path."""
    one, other = rng.randrange(topics), rng.randrange(topics)
    paragraph = "".join(f"{_sentence(rng)}, OPS-{rng.randrange(9999)}.\n" for _ in range(4))
    bullets = "".join(f"- {_sentence(rng)}, OPS-{rng.randrange(9999)}\n" for _ in range(10))
    links = f"- See [[topic-{one}]], [the other topic](topic-{other}.md) and `src/job_{one}.py`\n"
    return f"\n## Part {number}\n\n{paragraph}\n```sh\nmake job-{other}\n```\n\n{links}{bullets}"


def _sentence(rng: random.Random) -> str:
    return " ".join(rng.choice(slot.split("|")) for slot in (_WHO, _DOES, _WHAT))
