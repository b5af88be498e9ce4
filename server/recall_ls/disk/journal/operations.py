"""Operations as JSON."""

from dataclasses import fields
from pathlib import Path
from typing import Any

from recall_ls.core.operations import CreateFile, DeleteFile, EditFile, Operation, RenameFile, ResaveFile
from recall_ls.core.text.edits import Edit

_KINDS: dict[str, type[Operation]] = {
    "edit": EditFile,
    "create": CreateFile,
    "delete": DeleteFile,
    "resave": ResaveFile,
    "rename": RenameFile,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}
_READERS: dict[str, Any] = {"path": Path, "to": Path, "edits": lambda edits: tuple(Edit(*one) for one in edits)}


def to_json(operation: Operation) -> dict[str, Any]:
    values = {field.name: getattr(operation, field.name) for field in fields(operation) if not field.kw_only}
    plain = {name: str(value) if isinstance(value, Path) else value for name, value in values.items()}
    return {"kind": _NAMES[type(operation)], **{name: value for name, value in plain.items() if value is not None}}


def from_json(data: dict[str, Any]) -> Operation:
    values = {name: _READERS[name](one) if name in _READERS else one for name, one in data.items() if name != "kind"}
    return _KINDS[data["kind"]](**values)
