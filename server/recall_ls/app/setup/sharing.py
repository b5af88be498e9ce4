"""Lets one assistant read and save each project's memory of others, or takes that back."""

from collections.abc import Iterable, Sequence

from recall_ls.app.setup.steps import Step
from recall_ls.core.assistants.plugins import PLUGINS
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content
from recall_ls.core.hosts.host import Location
from recall_ls.core.memory.settings import sharing_fault
from recall_ls.core.text.wording import listed
from recall_ls.disk.settings_files import as_config, shared_with
from recall_ls.disk.settings_writer import plan_setting

__all__ = ["can_share", "offer", "shared_with", "steps"]


def offer(assistant_id: str, location: Location) -> str:
    """The command that would share a withheld folder, if one would."""
    is_possible = not location.is_shared and can_share(assistant_id, location.host.id) and assistant_id in PLUGINS
    return f"recall setup {assistant_id} --share {location.host.id}" * is_possible


def can_share(assistant_id: str, other: str) -> bool:
    """Whether that is possible, and not yet done."""
    return not sharing_fault(assistant_id, [other]) and other not in shared_with(assistant_id)


def steps(assistant_id: str, others: Sequence[str]) -> list[Step]:
    """They make `others` the whole list for that assistant, so an empty list takes the sharing back."""
    if fault := sharing_fault(assistant_id, others):
        raise RecallError(fault)
    present, key, value = shared_with(assistant_id), f"share.{assistant_id}", list(dict.fromkeys(others)) or None
    if others and set(others) == set(present):
        return []
    edit = plan_setting(key, value)
    config = as_config(Content(edit.after or ""), "user")
    if others and not config.values.get("share"):
        problem = next(one for one in config.problems if one.message.startswith("`share`"))
        raise RecallError(f"{edit.path}: {problem.message}")
    if edit.after == edit.before:
        return []
    reader = _names([assistant_id])
    if ended := _names(one for one in present if one not in others):
        effect = f"Stop sharing the memory of {ended} with {reader}"
    else:
        effect = f"Let {reader} read and save the memory of {_names(others)} in every project"
    preview = f"{effect}: {f'set `{key}` in' if others else f'remove `{key}` from'} {edit.path}"
    if set(others) - set(present):
        preview += f". That memory will go to another vendor, whose model {reader} uses."
    return [Step(preview, lambda: plan_setting(key, value).make())]  # An earlier step may have changed the file.


def _names(assistant_ids: Iterable[str]) -> str:
    return listed(PLUGINS[one].label if one in PLUGINS else one for one in assistant_ids)
