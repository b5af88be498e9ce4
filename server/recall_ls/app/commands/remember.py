"""`remember`: saves one memory where the project keeps them."""

import secrets
from functools import partial
from pathlib import Path
from typing import Any

from recall_ls.app.check.project_files import name_in_project
from recall_ls.app.recall.hits import LONGEST_QUERY
from recall_ls.app.recall.service import Recall
from recall_ls.app.workspace.request import Request
from recall_ls.app.write.change import Change, Report
from recall_ls.app.write.commit import require_writable
from recall_ls.app.write.destinations import default_home, make_folder, named_home
from recall_ls.app.write.preview import changed_files
from recall_ls.core.advice import Advice, Remedy, joined
from recall_ls.core.errors import RecallError
from recall_ls.core.files.kinds import Role, Status, Tier
from recall_ls.core.hosts.host import Location
from recall_ls.core.markdown.header.triggers import Kind, Trigger
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.copies import overruled
from recall_ls.core.memory.review import topic_status, working_words
from recall_ls.core.memory.trigger_faults import fault
from recall_ls.core.operations import CreateFile, Plan
from recall_ls.core.plans.moves import destination
from recall_ls.core.plans.remembering import (
    NewMemory,
    find_copy,
    plan_completing,
    plan_entry,
    plan_note,
    plan_topic,
    topic_folder,
)
from recall_ls.core.plans.tagging import id_source
from recall_ls.core.plans.topic_draft import Full
from recall_ls.core.secrets import find_secrets
from recall_ls.core.text.lines import split_lines
from recall_ls.core.text.measure import words
from recall_ls.core.text.patterns import escaped
from recall_ls.core.text.wording import is_unicode
from recall_ls.disk.journal.recording import Label


def plan(
    request: Request,
    new: NewMemory,
    to: str | None,
    recall: Recall | None,
    source: Path | None = None,
    default: Location | None = None,
) -> Change:
    """Its results are the memory's `path` and `line`, and with `recall` the `closest` hit among the earlier ones.

    `source` is the file that the text was selected in. A new topic gets it as a trigger. The text names it too, since
    a recalled topic is shown without its header. `default` replaces the usual place.
    """
    _check(new)
    home, target = named_home(request, to) if to else (default or default_home(request, wants_topic=any(new[1:])), None)
    require_writable([home.path / "any.md"])
    name = name_in_project(request.read(home), source) if source and not request.owner(source) else None
    saving = _Saving(request, _from_file(new, home, name) if name else new, home, target, wants_topic=any(new[1:]))
    saving.plan()
    scope = request.scope._replace(locations=list(dict.fromkeys([home, *request.scope.locations])))
    has_any = saving.report.changed and any(request.read(one).files for one in scope.locations)
    hits = recall.search(scope, new.text[:LONGEST_QUERY], 1).hits if recall and has_any else []
    saving.results["closest"] = hits[0] if hits else None
    return Change(
        request.workspace,
        Label(f"Remember in {saving.results['path'].name}"),
        {home: saving.plan},
        lambda _: saving.report,
        describe=lambda plans: [[] if saving.report.changed else [saving.report.message], *changed_files(plans)],
        begin=None if home.path.is_dir() else partial(make_folder, home),
        results=saving.results,
    )


class _Saving:
    """`report` and `results` tell of the last plan."""

    def __init__(self, request: Request, new: NewMemory, home: Location, to: Path | None, *, wants_topic: bool) -> None:
        self._request, self._new, self._home, self._to = request, new, home, to
        self._wants_topic, self._id, self._is_full = wants_topic, "", False
        self.report, self.results = Report(""), dict[str, Any]()

    def plan(self) -> Plan:
        workspace, text = self._request.workspace, self._new.text
        home = workspace.writable(self._home)
        others = (one for one in self._request.scope.locations if one != self._home and not self._to)
        near = [workspace.collection(one) for one in others if _serves(one, self._home)]
        unrecalled = set(overruled([home, *near]))
        for collection in home, *(one for one in near if not one.blocker):
            if copy := find_copy(collection, text, unrecalled):
                _, file, line, entry = copy
                self.results.update(path=file.path, line=line + 1)
                message = f"That is remembered already, at {file.path}:{line + 1}. No second copy was added."
                hint = Advice("To give it triggers, run ", Remedy("triggers", (file.path,)), ".")
                wants_hint = self._wants_topic and self._new.triggers and file.is_topic
                self.report = Report(joined([message, hint if wants_hint else ""]), changed=False)
                return plan_completing(home, file, entry) if collection is home else Plan()
        adding = self._adding(home)
        first = adding.changes[0]
        opening = split_lines(text.strip())[0].removeprefix("- ").strip()
        lines = [number for number, line in enumerate(split_lines(first.texts[1] or ""), 1) if opening in line]
        is_topic = isinstance(first, CreateFile) and not self._id
        self.results.update(path=first.path, line=1 if is_topic or not lines else lines[-1])
        is_unlisted = self._is_full or (is_topic and home.host.index and adding.changes[-1].path.suffix == ".json")
        message = f"Remembered in {first.path}{f', as {self._id}' if self._id else ''}."
        self.report = Report(joined([message, _outside(home) if is_unlisted else ""]))
        return adding

    def _adding(self, home: Collection) -> Plan:
        path = self._place(home)
        part = home.location.part_of(path)
        if part is None or path.is_dir():
            return plan_topic(home, path, self._new)
        if part.role is Role.TOPIC and path not in home.files:
            return plan_topic(home, path.parent, self._new._replace(name=path.stem))
        if (
            part.role in (Role.INDEX, Role.GENERATED, Role.CONFLICT)
            or part.tier is Tier.ARCHIVE
            or path in home.excluded
        ):
            raise RecallError(
                f"Cannot save a memory in {path}: it is an index, an archive or excluded. Name another file."
            )
        if path in home.files and topic_status(home, home.files[path]) is Status.SUPERSEDED:
            raise RecallError(f"{path} is superseded, so nothing in it is recalled. Name another file.")
        if self._wants_topic:
            raise RecallError(
                f"This memory would be added to {path}, and only a new topic can be given a name, a description, a "
                "type or triggers."
            )
        if part.role is not Role.ENTRIES:
            try:
                return plan_note(home, path, self._new.text)
            except Full:
                if self._to == path or not home.host.has_topics:
                    raise
                self._wants_topic = self._is_full = True
                return self._adding(home)
        self._id = id_source(home, secrets.token_hex)()
        return plan_entry(home, path, self._new.text, self._id)

    def _place(self, home: Collection) -> Path:
        """A file, or the folder for a new topic."""
        if self._to and self._to != home.root and (home.host.has_topics or not self._to.is_dir()):
            return self._to
        if home.host.destinations:
            has_room = working_words(home) + words(self._new.text) <= home.settings.budget
            return destination(home, Tier.WORKING if has_room and self._to in (None, home.root) else Tier.REGISTER)[0]
        first = home.host.layout[0]
        if first.role is Role.NOTES and not self._wants_topic:
            return home.root / first.glob
        return topic_folder(home)


def _serves(other: Location, home: Location) -> bool:
    """A copy that only a subagent or another assistant has does not serve the one whose folder is `home`."""
    are_apart = other.host is not home.host and not any(one.host.project_of(one.path) for one in (other, home))
    return not (other.host.is_private or other.is_shared or are_apart)


def _outside(home: Collection) -> str:
    full = home.host.index or home.host.layout[0].glob
    message = f"{full} is full, so this memory is kept outside it. The memory is recalled, but not loaded at the start."
    return Advice(message, " To make room, run ", Remedy("maintain"), ".") if home.host.index else message


def _from_file(new: NewMemory, home: Location, name: str) -> NewMemory:
    trigger = Trigger(Kind.PATHS, escaped(name if "/" in name else f"/{name}"))  # A bare name fits in any folder.
    is_usable = home.host.header and is_unicode(name) and not fault(trigger) and trigger not in new.triggers
    return new._replace(text=_naming(home, new.text, name), triggers=new.triggers + (trigger,) * bool(is_usable))


def _naming(home: Location, text: str, name: str) -> str:
    if f"`{name}`" in text:
        return text
    first, *rest = split_lines(text.strip())
    if rest and not home.records:  # Several lines may be code, which must stay as it is.
        return f"{text.strip()}\n\nFrom `{name}`."
    return "\n".join([f"{first.rstrip()} (in `{name}`)", *rest])


def _check(new: NewMemory) -> None:
    if not new.text.strip().removeprefix("-").strip():
        raise RecallError("There is no text to remember.")
    require_text(new.text, new.name, new.description, new.type)


def require_text(*given: str | None) -> None:
    """Of what the user gives to be written in a memory."""
    for text in filter(None, given):
        if not is_unicode(text) or "\0" in text:
            raise RecallError("That is not text: it contains a NUL character or invalid Unicode.")
        if found := find_secrets(text):
            raise RecallError(
                f"That seems to hold {found[0].kind}, and memory is sent to a model. Nothing was written. "
                "Say where the secret is kept instead."
            )
