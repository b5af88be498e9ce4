"""A generated project store, the same on every run."""

import json
import random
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
    texts = [" ".join(rng.choice(slot.split("|")) for slot in (_WHO, _DOES, _WHAT)) for _ in ids]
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
