"""`workspace/executeCommand`: every command with its arguments."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from pygls.lsp.server import LanguageServer

from recall_ls.app.commands import (
    adopt,
    decisions,
    extract,
    forget,
    init_ids,
    merge,
    migrate,
    remember,
    rename,
    restore,
    triggers,
    undo,
)
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change
from recall_ls.core.plans.actions import SNOOZE_DAYS, Action, Decision
from recall_ls.core.plans.anchor import Anchor
from recall_ls.core.plans.remembering import NewMemory
from recall_ls.core.plans.triggers import given_triggers
from recall_ls.lsp import writing
from recall_ls.lsp.arguments import Arguments, Refusal
from recall_ls.lsp.browsing import Browsing
from recall_ls.lsp.choosing import Choosing
from recall_ls.lsp.documents import path_of
from recall_ls.lsp.places import named_path, named_start
from recall_ls.lsp.reporting import Reporting
from recall_ls.lsp.reviewing import Reviewing
from recall_ls.lsp.session import Session
from recall_ls.lsp.writing import Result, Write, Writing

Handler = Callable[[Arguments], Awaitable[Result]]


def register(server: LanguageServer, session: Session) -> None:
    browsing, reporting, reviewing, writer = Browsing(session), Reporting(session), Reviewing(session), Writing(session)
    writes, recalling = _writes(session), ("query", "limit", "memories")

    async def fix(given: Arguments) -> Result:
        write = writes["upkeep"] if given.items("decisions", dict) else Write("Fix", (), partial(_fix, session), False)
        return await writer.telling_the_user(writer.run(write, given), given)

    async def compare(given: Arguments) -> Result:
        """Our clients show the two side by side, and do not send this."""
        session.window.open(named_path(session, given.required("original", str)), 0)
        return {}

    table: dict[str, tuple[Handler, tuple[str, ...]]] = {
        "search": (browsing.search, (*recalling, "allProjects")),
        "topic": (browsing.topic, recalling),
        "about": (browsing.about, ("path",)),
        "memory": (reporting.memory, ()),
        "file": (reporting.file, ("path",)),
        "project": (reporting.project, ("path", "command")),
        "status": (reporting.status, ("memories",)),
        "projects": (reporting.projects, ()),
        "stranded": (reporting.stranded, ()),
        "history": (reporting.history, ("limit", "change", "memories")),
        "maintain": (reviewing.maintain, ("skipUntagged", "memories")),
        "review": (reviewing.step, ("within", "memories", "review", "key")),
        "model": (Choosing(session).model, ("name",)),
        "compare": (compare, ("path", "original")),
        "fix": (fix, ("path", "key", "decisions", *Anchor._fields)),
    }
    table |= {name: (partial(writer.run, one), (*one.arguments, *writing.ARGUMENTS)) for name, one in writes.items()}
    for name, (handler, known) in table.items():
        server.command(f"recall.{name}")(_adapted(session, f"recall.{name}", handler, known))
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_fault)


def _writes(session: Session) -> dict[str, Write]:
    def path(given: Arguments, name: str) -> Path:
        return named_path(session, given.required(name, str))

    def plan_remember(request: Request, given: Arguments) -> Change:
        name, description, kind = (given.optional(one, str) for one in ("name", "description", "type"))
        lists = given_triggers(given.lists("triggers"), "The new memory")
        new = NewMemory(given.required("text", str), name, description, kind, lists)
        to, source = given.optional("to", str), path(given, "from") if given.optional("from", str) else None
        return remember.plan(request, new, to and _ref(to), session.recall, source)

    def plan_extract(request: Request, given: Arguments) -> Change:
        place = f"{path(given, 'path')}:{given.required('line', int)}"
        wanted = extract.at(request, place, given.optional("name", str), given.optional("description", str))
        at = _anchor(given)
        return extract.plan(request, [extract.followed(request, wanted, at) if at else wanted])

    return {
        "remember": Write("Remember", (*NewMemory._fields, "to", "from"), plan_remember, asks=False),
        "upkeep": Write(
            "Upkeep",
            ("decisions", "days"),
            lambda request, given: decisions.plan(request, _decisions(given), given.number("days", SNOOZE_DAYS)),
            asks=False,
        ),
        "rename": Write(
            "Rename",
            ("ref", "name"),
            lambda request, given: rename.plan(request, _ref(given.required("ref", str)), given.required("name", str)),
            asks=False,
        ),
        "merge": Write(
            "Merge",
            ("refs", "into"),
            lambda request, given: merge.plan(
                request, [*map(_ref, given.some("refs", str))], _ref(given.required("into", str))
            ),
        ),
        "extract": Write("Extract", ("path", "line", "name", "description", *Anchor._fields), plan_extract),
        "triggers": Write(
            "Triggers",
            ("topics", "add"),
            lambda request, given: triggers.plan(
                request,
                {_ref(ref): one for ref, one in given.required("topics", dict).items()},
                adding=given.flag("add"),
            ),
        ),
        "forget": Write(
            "Forget",
            ("refs", "purge"),
            lambda request, given: forget.plan(
                request, [*map(_ref, given.some("refs", str))], for_good=given.flag("purge")
            ),
        ),
        "adopt": Write("Adopt memory", ("folder",), lambda request, given: adopt.plan(request, path(given, "folder"))),
        "settle": Write("Settle a conflict copy", ("path", "key"), partial(_fix, session)),
        "undo": Write("Undo", ("change",), lambda request, given: undo.plan(request, given.optional("change", str))),
        "restore": Write(
            "Restore",
            ("ref", "change", "since"),
            lambda request, given: restore.plan(
                request, _ref(given.required("ref", str)), given.optional("change", str), since=given.flag("since")
            ),
        ),
        "initIds": Write(
            "Tag entries",
            ("everyBullet",),
            lambda request, given: init_ids.plan(request, every_bullet=given.flag("everyBullet"), whole_store=True),
        ),
        "migrate": Write("Migrate IDs", (), lambda request, _: migrate.plan(request)),
    }


def _adapted(session: Session, name: str, handler: Handler, known: tuple[str, ...]) -> Callable[..., Awaitable[Result]]:
    async def execute(ls: LanguageServer, *values: object) -> Result:
        session.protocol.follow_cancellation()
        with session.refusing(None):
            given = Arguments(name, values, known)
            root = named_start(session, given)
        with session.refusing(root):
            result, phrasing = await handler(given), session.documents.phrasing
        if name == "recall.remember":  # Its search for the closest memory may have set the model loading.
            session.follow_model()
        result |= phrasing.message(result["message"], root) if "message" in result else {}
        return result | ({"notes": list(map(phrasing.text, result["notes"]))} if "notes" in result else {})

    return execute


def _is_fault(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], Refusal))


def _fix(session: Session, _: Request, given: Arguments) -> Change:
    path, key = named_path(session, given.required("path", str)), given.required("key", str)
    at = _anchor(given)
    if (home := session.documents.home_of(path)) is None:
        raise given.wrong(f"needs a memory file, and {path} is not one")
    return session.actions.plan(home, path, key, at)


def _anchor(given: Arguments) -> Anchor | None:
    digest = given.optional("digest", str)
    return Anchor(digest, given.required("nth", int), given.required("among", int)) if digest else None


def _decisions(given: Arguments) -> list[Decision]:
    items: list[dict[str, Any]] = given.some("decisions", dict)
    if not all(isinstance(item.get("id"), str) and item.get("action") in tuple(Action) for item in items):
        raise given.wrong(f"needs an `id` and an `action` ({', '.join(Action)}) in each of `decisions`")
    more = Decision._fields[2:]
    if not all(isinstance(item.get(key), str | None) for item in items for key in more):
        raise given.wrong(f"needs text for {', '.join(more)} in `decisions`")
    found = (Decision(_ref(item["id"]), Action(item["action"]), *map(item.get, more)) for item in items)
    return [one._replace(into=one.into and _ref(one.into)) for one in found]


def _ref(spelled: str) -> str:
    return str(path_of(spelled) or spelled) if spelled.startswith("file:") else spelled
