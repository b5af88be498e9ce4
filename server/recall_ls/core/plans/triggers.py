"""Sets the triggers of topics."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Host
from recall_ls.core.markdown.header.trigger_writing import is_all_read, with_triggers
from recall_ls.core.markdown.header.triggers import Kind, Trigger, written_triggers
from recall_ls.core.memory.collection import Collection
from recall_ls.core.memory.trigger_faults import fault, unknown_kind
from recall_ls.core.memory.triggers import MOST_TRIGGERS
from recall_ls.core.operations import Plan, rewriting
from recall_ls.core.plans.topics import readable
from recall_ls.core.secrets import find_secrets
from recall_ls.core.text.wording import is_unicode


def given_triggers(lists: object, subject: str) -> tuple[Trigger, ...]:
    """From JSON in the shapes that a header may have. `subject` is what an error calls their topic."""
    lists = {Kind.WORDS: lists} if isinstance(lists, list) else lists
    if not isinstance(lists, Mapping):
        raise RecallError(f'{subject}: give the triggers as one list for each kind, as in {{"words": ["ship"]}}.')
    found: list[Trigger] = []
    for name, values in lists.items():
        if name not in tuple(Kind):
            raise RecallError(f"{subject}: {unknown_kind(name)}")
        for value in values if isinstance(values, list | tuple) else [values]:
            if not (isinstance(value, str) and value.strip() and is_unicode(value) and "\0" not in value):
                raise RecallError(f"{subject}: each trigger in `{name}` must be text, and not empty.")
            if secrets := find_secrets(value):
                kind = secrets[0].kind
                raise RecallError(
                    f"{subject}: a trigger in `{name}` seems to hold {kind}, and memory is sent to a model."
                )
            found.append(Trigger(Kind(name), " ".join(value.split())))
            if message := fault(found[-1]):
                raise RecallError(f"{subject}: {message}")
    return tuple(dict.fromkeys(found))


def require_room(host: Host, triggers: Sequence[Trigger], subject: object) -> None:
    if triggers and host.header is None:
        raise RecallError(
            f"{subject} cannot have triggers: they are kept in a header, and {host.label}'s files have no header."
        )
    if len(triggers) > MOST_TRIGGERS:
        raise RecallError(f"{subject} would have {len(triggers)} triggers, over the limit of {MOST_TRIGGERS}.")


def plan_triggers(folder: Collection, given: Mapping[Path, Sequence[Trigger]], *, adding: bool) -> Plan:
    """Each topic gets them in place of those that it has, or else beside them. It plans all, or refuses all."""
    changes = []
    for path, triggers in given.items():
        file = readable(folder, path)
        if file.conflicts:
            raise RecallError(
                f"{path}:{file.conflicts[0].first + 1} is in a merge conflict. Resolve the conflict first."
            )
        if adding and not is_all_read(file.text, file.header):
            raise RecallError(
                f"{path} has triggers that cannot be read, and adding more would lose them. Mend or clear those first."
            )
        wanted = list(dict.fromkeys([*(written_triggers(file.text, file.header) if adding else ()), *triggers]))
        require_room(folder.host, wanted, path)
        if (text := with_triggers(file.text, wanted)) is None:
            raise RecallError(f"The header of {path} cannot take triggers as it is written. Mend it first.")
        if text != file.text:
            changes.append(rewriting(path, file.text, text))
    return Plan(tuple(changes))
