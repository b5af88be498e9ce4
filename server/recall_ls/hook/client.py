"""Hands an event to the resident process, which has the model loaded. Loading it takes longer than a prompt may."""

import json
import os
import socket
import sys
import time
import zlib
from pathlib import Path

from recall_ls.disk.user_folders import cache_folder

_SECONDS = 3
"""What the resident process gets, which leaves the hook time to answer by itself."""
_LONGEST_ADDRESS = 100


def address() -> Path | None:
    """None where there can be no resident process. Another installation or container has another."""
    if sys.platform == "win32" or os.environ.get("RECALL_RESIDENT", "").lower() == "off":
        return None
    program = Path(__file__)
    identity = sys.executable, str(program), program.stat().st_mtime_ns, os.uname().nodename, Path("/").stat().st_dev
    path = cache_folder() / "resident" / f"{zlib.crc32(ascii(identity).encode()):08x}"
    try:
        path.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.parent.mkdir(0o700, exist_ok=True)
        folder = path.parent.stat()
    except OSError:
        return None
    is_private = folder.st_uid == os.getuid() and not folder.st_mode & 0o077
    return path if is_private and len(os.fsencode(path)) <= _LONGEST_ADDRESS else None


def relay(event: dict[str, object], host: str | None, root: Path, memories: list[Path]) -> str | None:
    """The answer, or None if there is no resident process or it gave none."""
    path = address()
    if sys.platform == "win32" or path is None:
        return None
    request = [event, host, str(root), list(map(str, memories)), dict(os.environ), time.time() + _SECONDS]
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(_SECONDS + 0.5)
            connection.connect(str(path))
            connection.sendall(json.dumps(request).encode() + b"\n")
            with connection.makefile(encoding="ascii") as stream:
                line = stream.readline()
    except OSError:
        return None
    return line[:-1] if line.endswith("\n") else None
