"""Hands a recall to the resident process, which has the model loaded and the memory read.

A connection carries one request, as a line of JSON. Empty lines come back while it is worked on, and then the answer.
"""

import json
import math
import os
import socket
import sys
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from recall_ls.core.errors import RecallError
from recall_ls.disk.conversations import Reply, settle
from recall_ls.disk.user_folders import cache_folder, is_private

HOOK_SECONDS = 8.0
"""The host gives up at ten seconds, in the plugin and in the docs."""
SILENT_SECONDS = 3
"""After so long without a sign of life, the caller still has time to answer by itself."""
_LONGEST_ADDRESS = 100
_OF_THE_PROCESS = "HOME", "XDG_CACHE_", "XDG_CONFIG_HOME", "XDG_STATE_", "RECALL_", "HF_", "HUGGINGFACE_", "GIT_CONFIG_"
"""How the variables start that hold for all of a process. Those that hosts read come with each call."""
_SET_BY_US = "HF_HUB_DISABLE_"
_NAMING_FOLDERS = ("_DIR", "HOME", "_CACHE", "CONFIG_PATH", "SETTINGS_PATH")


class Request(NamedTuple):
    job: str
    """`hook`, `topic`, `search`, or `stay` from a server that wants its project kept ready."""
    host: str | None
    start: str
    memories: list[str]
    arguments: Mapping[str, Any]
    seconds: float = math.inf
    """How long an answer is of use."""
    from_server: bool = False


class Unanswered(Exception):
    """There is no resident process, or it has ended or fallen silent. Nothing counts as given."""


def address(*, make: bool = True) -> Path | None:
    """None where there can be no resident process. Another installation, container or home has another."""
    if sys.platform == "win32" or "off" in (
        os.environ.get(f"RECALL_{one}", "").lower() for one in ("RESIDENT", "MODEL")
    ):
        return None
    try:
        program, machine = Path(__file__), (os.uname().nodename, Path("/").stat().st_dev)
        identity = sys.executable, str(program), program.stat().st_mtime_ns, machine, _surroundings()
        path = cache_folder() / "resident" / f"{zlib.crc32(ascii(identity).encode()):08x}"
        if make:
            path.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.parent.mkdir(0o700, exist_ok=True)
        return path if is_private(path.parent) and len(os.fsencode(path)) <= _LONGEST_ADDRESS else None
    except OSError:
        return None


def _surroundings() -> object:
    """With the working folder, if a variable names a place from there."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_SET_BY_US)}
    own = [one for one in variables.items() if one[0].startswith(_OF_THE_PROCESS) or one[0].lower().endswith("_proxy")]
    places = [value for name, value in variables.items() if name.endswith(_NAMING_FOLDERS)]
    places += filter(os.path.exists, [variables.get("RECALL_MODEL", "")])
    return sorted(own), any(place and place[0] not in "/~" for place in places) and Path.cwd()


def ask(path: Path | None, request: Request) -> Any:
    """A hook's answer counts as given once this process has it, and not before. One that is late is empty."""
    with closing(connected(path, request)) as connection:
        for message in messages(connection, time.monotonic() + request.seconds):
            if "error" in message:
                raise RecallError(message["error"])
            if "answer" in message:
                return message["answer"]
            reply = Reply(*message["reply"])
            if not settle(reply):
                return ""
            with suppress(OSError):
                connection.sendall(b"\n")  # For the log.
            return reply.text
    return ""


def connected(path: Path | None, request: Request) -> socket.socket:
    if sys.platform == "win32" or path is None:
        raise Unanswered
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(SILENT_SECONDS)
        connection.connect(str(path))
        connection.sendall(json.dumps([request, dict(os.environ)]).encode() + b"\n")
    except OSError as error:
        connection.close()
        raise Unanswered from error
    return connection


def messages(connection: socket.socket, until: float = math.inf) -> Iterator[dict[str, Any]]:
    try:
        with connection.makefile("rb") as stream:
            while (line := stream.readline()).endswith(b"\n"):
                if line.strip():
                    yield json.loads(line)
                elif time.monotonic() > until:
                    return
    except (OSError, ValueError) as error:
        raise Unanswered from error
    raise Unanswered
