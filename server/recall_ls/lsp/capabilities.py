"""What the client can do, reduced to what we ask of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lsprotocol import types


@dataclass(frozen=True)
class Capabilities:
    encoding: str = types.PositionEncodingKind.Utf16
    applies_edits: bool = False
    versioned_edits: bool = False
    renames_files: bool = False
    action_literals: bool = False
    markdown_hover: bool = False
    symbol_trees: bool = False
    configuration: bool = False
    progress: bool = False
    refreshes_hints: bool = False
    wants_status: bool = False
    wants_changes: bool = False
    wants_notices: bool = False
    wants_writes: bool = False
    command_names: Mapping[str, str] = field(default_factory=dict)
    """What it calls the commands of the command line that it has too."""
    ends_lines_at_cr: bool = True
    """Neovim shows a lone CR as `^M` within a line, and so numbers the lines below it differently."""
    syncs_during_commands: bool = True
    """Eglot sends no `didChange` until the command that caused it has been answered."""


def read_capabilities(params: types.InitializeParams, encoding: str | None) -> Capabilities:
    def at(path: str) -> Any:
        value: Any = params
        for name in path.split("."):
            value = value.get(name) if isinstance(value, dict) else getattr(value, name, None)
        return value

    neovim = at("client_info.name") == "Neovim"
    names = at("capabilities.experimental.recallCommands")
    names = names if isinstance(names, dict) else {}
    return Capabilities(
        encoding=encoding or Capabilities.encoding,
        applies_edits=bool(at("capabilities.workspace.apply_edit")),
        # Neovim checks an edit's version, but does not announce that.
        versioned_edits=neovim or bool(at("capabilities.workspace.workspace_edit.document_changes")),
        renames_files=types.ResourceOperationKind.Rename
        in (at("capabilities.workspace.workspace_edit.resource_operations") or ()),
        action_literals=bool(at("capabilities.text_document.code_action.code_action_literal_support")),
        markdown_hover=types.MarkupKind.Markdown in (at("capabilities.text_document.hover.content_format") or ()),
        symbol_trees=bool(at("capabilities.text_document.document_symbol.hierarchical_document_symbol_support")),
        configuration=bool(at("capabilities.workspace.configuration")),
        progress=bool(at("capabilities.window.work_done_progress")),
        refreshes_hints=bool(at("capabilities.workspace.inlay_hint.refresh_support")),
        wants_status=bool(at("capabilities.experimental.recallStatus")),
        wants_changes=bool(at("capabilities.experimental.recallMemoryChanged")),
        wants_notices=bool(at("capabilities.experimental.recallNotices")),
        wants_writes=bool(at("capabilities.experimental.recallWrites")),
        command_names={command: name for command, name in names.items() if isinstance(name, str)},
        ends_lines_at_cr=not neovim,
        syncs_during_commands=at("client_info.name") != "Eglot",
    )
