"""The way into `recall hook`. Exit code 2 would block a prompt, and a usual call has no time to import click."""

import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Timer

from recall_ls.disk.paths import absolute
from recall_ls.disk.relay import HOOK_SECONDS, Request, Unanswered, address, ask

_MOST_SECONDS = HOOK_SECONDS + 0.5


def run(arguments: list[str], command_line: Callable[[list[str]], None]) -> None:
    """`command_line` takes the calls that have other flags than `--host`."""
    try:
        if not arguments or arguments[:-1] == ["--host"]:
            respond(arguments[1] if arguments else None, ".", [])
        else:
            command_line(["hook", *arguments])
    except SystemExit as ending:
        sys.exit(1 if ending.code else 0)
    except Exception as error:  # A traceback would show in the host, and could quote memory.
        from recall_ls.core.text.wording import one_line

        sys.exit(f"recall hook: {one_line(error) or type(error).__name__}")


def respond(host: str | None, root: str, memories: list[str]) -> None:
    """Answers the event on standard input."""
    event = _read()
    deadline, watchdog = time.monotonic() + _MOST_SECONDS, Timer(_MOST_SECONDS + 0.5, os._exit, [0])
    watchdog.daemon = True
    watchdog.start()
    start, folders = absolute(root), [absolute(one) for one in memories]
    with suppress(Unanswered):
        _send(ask(address(), Request("hook", host, str(start), list(map(str, folders)), event, HOOK_SECONDS)))
        return

    from recall_ls.hook import standalone

    standalone.answer(event, host, start, folders, _send, deadline - time.monotonic())
    os._exit(0)  # An orderly end would wait for the thread that loads the model or indexes.


def _read() -> dict[str, object]:
    expected = "standard input must be a host's hook event, as a JSON object. To try a prompt, use --explain."
    try:
        data = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
        event = json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        raise ValueError(expected)
    return event


def _send(answer: str) -> None:
    if answer:
        print(answer, flush=True)
