"""Runs a command in Linux namespaces: with no network but loopback, and a resolver that notes each name asked for.

It takes `unshare` from util-linux, and no privilege. The part that runs inside is this file, as a script.
"""

import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

_UNSHARE = ["unshare", "--map-root-user", "--net", "--mount", "--pid", "--kill-child"]
_SETTINGS = {"/etc/resolv.conf": "nameserver 127.0.0.1\n", "/etc/nsswitch.conf": "passwd: files\nhosts: files dns\n"}
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1
_DNS_HEADER = 12

AS_STRANGER = ["unshare", "--map-user=54321", "--map-group=54321"]
"""Put before a command, it runs that as a user who has no privilege and no entry in the password file."""


class Outcome(NamedTuple):
    returncode: int
    stdout: str
    stderr: str
    names: list[str]
    """What was looked up, each name once."""


def run_isolated(command, *, cwd=None, env=None, timeout=300):
    """Whatever the command starts ends with it."""
    require_namespaces()
    return _run(command, cwd, env, timeout)


def require_namespaces():
    """Skips the test where there are none, but fails it in CI."""
    if obstacle := _obstacle():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs user namespaces: {obstacle}")


def user_environment(home, **variables):
    """A user's few variables and none of ours. Libraries behave otherwise under `CI` and its like."""
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH") if name in os.environ}
    return kept | {"LANG": "C.UTF-8"} | ({} if home is None else {"HOME": str(home)}) | variables


@cache
def _obstacle():
    try:
        return _run([*AS_STRANGER, "true"], None, None, 60).stderr.strip()
    except OSError as error:
        return str(error)


def _run(command, cwd, env, timeout):
    with tempfile.TemporaryDirectory() as folder:
        inside = [*_UNSHARE, sys.executable, "-I", __file__, folder, *map(str, command)]
        ended = subprocess.run(inside, cwd=cwd, env=env, input="", capture_output=True, text=True, timeout=timeout)
        report = Path(folder, "names.json")
        if not report.exists():
            raise OSError(ended.stderr.strip())
        return Outcome(ended.returncode, ended.stdout, ended.stderr, json.loads(report.read_text()))


def _inside(folder, command):
    import fcntl

    resolver, names = socket.socket(type=socket.SOCK_DGRAM), []
    fcntl.ioctl(resolver, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    resolver.bind(("127.0.0.1", 53))
    for target, text in _SETTINGS.items():
        (source := folder / Path(target).name).write_text(text)
        if Path(target).exists():  # Without them, the C library asks loopback anyway.
            subprocess.run(["mount", "--bind", source, target], check=True)
    if Path("/var/run/nscd").exists():  # That daemon would look names up from outside.
        subprocess.run(["mount", "-t", "tmpfs", "none", "/var/run/nscd"], check=True)
    threading.Thread(target=_resolve, args=(resolver, names), daemon=True).start()
    code = subprocess.run(command).returncode
    (folder / "names.json").write_text(json.dumps(sorted(set(names))))
    return code


def _resolve(resolver, names):
    """Notes each question, and answers that there is no such name."""
    while True:
        query, asker = resolver.recvfrom(4096)
        labels, at = [], _DNS_HEADER
        while length := query[at]:
            labels.append(query[at + 1 : at + 1 + length].decode("latin-1"))
            at += 1 + length
        names.append(".".join(labels))
        resolver.sendto(query[:2] + struct.pack(">5H", 0x8183, 1, 0, 0, 0) + query[_DNS_HEADER : at + 5], asker)


if __name__ == "__main__":
    sys.exit(_inside(Path(sys.argv[1]), sys.argv[2:]))
