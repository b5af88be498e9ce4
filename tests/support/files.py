"""Stores spelled out in one string, and what tests ask of them afterwards."""

import json
import os
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from textwrap import dedent

A, B, C, D = "tr0a1b2c3d4e", "tr1111111111", "tr2222222222", "tr3333333333"
WORKING = "CLAUDE.local.md"
METADATA = "memory/.recall/metadata.json"
CONFIG = "memory/.recall/config.toml"
ARCHIVE = "memory/archive/ARCHIVE.md"
INBOX = "memory/registers/_inbox.md"
ID = re.compile(r" \^(tr[0-9a-f]{10})")


def split(spec):
    """From the name after each `===` to the text below it."""
    _, *parts = re.split(r"^=== (.+)\n", dedent(spec).lstrip("\n").rstrip(" "), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def write(root, files):
    """Writes a `===` string, or a dict from names to text or bytes. Line ends stay as they are."""
    for name, content in (split(files) if isinstance(files, str) else files).items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def write_settings(text):
    """The user's own."""
    return write(Path(os.environ["RECALL_CONFIG_DIR"]), {"config.toml": text}) / "config.toml"


def read(root, name):
    return (root / name).read_bytes().decode()


def tree(root):
    """Every file below `root`, with its bytes."""
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(root.rglob("*")) if path.is_file()}


def record(days_ago=0, **fields):
    stamp = (datetime.now(UTC) - timedelta(days=days_ago)).strftime("%Y-%m-%dT%H:%M:%SZ")
    usual = {"pinned": False, "snoozed_until": None, "status": "active", "tier": "working"}
    return {"created_at": stamp, "last_reviewed_at": stamp, **usual, **fields}


def write_records(root, *ids, **records):
    write(root, {METADATA: json.dumps({id_: record() for id_ in ids} | records, indent=2)})


def records(root):
    return json.loads((root / METADATA).read_bytes()) if (root / METADATA).exists() else {}
