"""What the client can do, reduced to what we ask of it."""

from typing import Any

from lsprotocol import types


class Capabilities:
    """Before `initialize`, a client can do nothing."""

    def __init__(self, params: types.InitializeParams | None = None) -> None:
        def at(path: str) -> Any:
            value: Any = params
            for name in path.split("."):
                value = value.get(name) if isinstance(value, dict) else getattr(value, name, None)
            return value

        def has(path: str) -> bool:
            return bool(at(f"capabilities.{path}"))

        client = at("client_info.name")
        self.applies_edits = has("workspace.apply_edit")
        # Neovim checks an edit's version, but does not announce that.
        self.versioned_edits = client == "Neovim" or has("workspace.workspace_edit.document_changes")
        operations = at("capabilities.workspace.workspace_edit.resource_operations") or ()
        self.renames_files = types.ResourceOperationKind.Rename in operations
        self.action_literals = has("text_document.code_action.code_action_literal_support")
        self.markdown_hover = types.MarkupKind.Markdown in (at("capabilities.text_document.hover.content_format") or ())
        self.symbol_trees = has("text_document.document_symbol.hierarchical_document_symbol_support")
        self.configuration = has("workspace.configuration")
        self.progress = has("window.work_done_progress")
        self.refreshes_hints = has("workspace.inlay_hint.refresh_support")
        self.wants_status = has("experimental.recallStatus")
        self.wants_changes = has("experimental.recallMemoryChanged")
        self.wants_notices = has("experimental.recallNotices")
        self.wants_writes = has("experimental.recallWrites")
        names = found if isinstance(found := at("capabilities.experimental.recallCommands"), dict) else {}
        self.command_names = {command: name for command, name in names.items() if isinstance(name, str)}
        """What it calls the commands of the command line that it has too."""
        self.ends_lines_at_cr = client != "Neovim"
        """Neovim shows a lone CR as `^M` within a line, and so numbers the lines below it differently."""
        self.syncs_during_commands = client != "Eglot"
        """Eglot sends no `didChange` until the command that caused it has been answered."""
