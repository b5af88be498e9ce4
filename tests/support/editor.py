"""An editor for the real server to talk to: it keeps buffers, applies edits and answers questions."""

import asyncio
import re
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest_lsp
from lsprotocol import types as t
from pygls.protocol import default_converter
from pygls.uris import to_fs_path
from pytest_lsp.client import register_lsp_features

IDLING = Path(__file__).with_name("idling.py").read_text(encoding="utf-8")
"""The prelude that `Editor.idle` needs. Such a server looks at the disk only when something wakes it."""
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass
class Buffer:
    text: str
    version: int = 0


async def until(check, seconds=20):
    """Polls, since waiting for a notification would miss one that came earlier."""
    async with asyncio.timeout(seconds):
        while not (result := check()):
            await asyncio.sleep(0.01)
    return result


def capabilities_of(editor):
    """pytest-lsp's copy of them, which the caller may change."""
    return deepcopy(_capabilities_of(editor))


_capabilities_of = cache(pytest_lsp.client_capabilities)


def make_client():
    client = pytest_lsp.LanguageClient(converter_factory=_converter)
    register_lsp_features(client)
    return client


@cache
def _converter():
    """One for all clients, since it compiles a function for each type of message."""
    converter = default_converter()
    # The default hook takes a code action that carries a command for a command.
    converter.register_structure_hook(
        t.Command | t.CodeAction,
        lambda raw, _: converter.structure(raw, t.Command if isinstance(raw.get("command"), str) else t.CodeAction),
    )
    return converter


class Editor:
    def __init__(self, client, root):
        self.client, self.root = client, root
        self.buffers = {}
        self.edits, self.questions, self.statuses = [], [], []
        self.notices, self.writes = [], []
        self.hint_refreshes = self.memory_changes = 0
        self.on_edit = "apply"
        """Or `refuse`, or `skip`, which says `applied` and does nothing."""
        self.answer = "Apply"
        """Or a function, which is called while the question is open."""
        self.encoding = "utf-16"

        @client.feature(t.WORKSPACE_APPLY_EDIT)
        def apply_edit(params):
            self.edits.append(params.edit)
            if self.on_edit == "apply":
                asyncio.get_running_loop().call_later(0.02, self._apply, params.edit)
            return t.ApplyWorkspaceEditResult(applied=self.on_edit != "refuse")

        @client.feature(t.WINDOW_SHOW_MESSAGE_REQUEST)
        def ask(params):
            self.questions.append(params)
            answer = self.answer() if callable(self.answer) else self.answer
            return answer and t.MessageActionItem(answer)

        @client.feature(t.WORKSPACE_INLAY_HINT_REFRESH)
        def refresh_hints(_):
            self.hint_refreshes += 1

        @client.feature("recall/status")
        def status(params):
            self.statuses.append(params)

        @client.feature("recall/notice")
        def notice(params):
            self.notices.append(params)

        @client.feature("recall/didWrite")
        def did_write(params):
            self.writes += [(Path(one.path).name, one.change, one.to and Path(one.to).name) for one in params.files]

        @client.feature("recall/memoryChanged")
        def memory_changed(_):
            self.memory_changes += 1

    async def start(self, capabilities, options=None, name=None):
        folders = [t.WorkspaceFolder(self.root.as_uri(), self.root.name)]
        params = t.InitializeParams(capabilities, workspace_folders=folders, initialization_options=options)
        params.client_info = name and t.ClientInfo(name)
        self.encoding = (await self.client.initialize_session(params)).capabilities.position_encoding

    def uri(self, name):
        """`name` is relative to the root, or an absolute path."""
        return (self.root / name).as_uri()

    def text(self, name):
        return self.buffers[self.uri(name)].text

    @property
    def messages(self):
        return [message.message for message in self.client.messages]

    def open(self, name, text=None):
        text = (self.root / name).read_bytes().decode("utf-8-sig") if text is None else text
        self.buffers[self.uri(name)] = Buffer(text)
        self.client.diagnostics.pop(self.uri(name), None)
        self.client.text_document_did_open(
            t.DidOpenTextDocumentParams(t.TextDocumentItem(self.uri(name), "markdown", 0, text))
        )

    def type(self, name, text):
        self._change(self.uri(name), text)

    def save(self, name):
        (self.root / name).write_bytes(self.text(name).encode())
        self.client.text_document_did_save(t.DidSaveTextDocumentParams(self.identifier(name)))

    def close(self, name):
        del self.buffers[self.uri(name)]
        self.client.text_document_did_close(t.DidCloseTextDocumentParams(self.identifier(name)))

    def configure(self, **settings):
        self.client.workspace_did_change_configuration(t.DidChangeConfigurationParams({"recall": settings}))

    def add_folder(self, folder):
        event = t.WorkspaceFoldersChangeEvent([t.WorkspaceFolder(folder.as_uri(), folder.name)], [])
        self.client.workspace_did_change_workspace_folders(t.DidChangeWorkspaceFoldersParams(event))

    def identifier(self, name):
        return t.TextDocumentIdentifier(self.uri(name))

    async def sees(self, name, *expected):
        """Waits until the file has exactly these (line from 0, code) pairs, and returns its diagnostics."""

        def shown():
            found = self.client.diagnostics.get(self.uri(name))
            return None if found is None else sorted((one.range.start.line, one.code) for one in found)

        try:
            await until(lambda: shown() == sorted(expected))
        except TimeoutError:
            raise AssertionError(f"{name} has {shown()}, not {sorted(expected)}") from None
        return list(self.client.diagnostics[self.uri(name)])

    async def actions(self, name, line, last_line=None, only=None):
        """The code actions on some lines, by title."""
        selection = t.Range(t.Position(line, 0), t.Position(last_line or line, 1))
        params = t.CodeActionParams(self.identifier(name), selection, t.CodeActionContext([], only=only))
        return {action.title: action for action in await self.client.text_document_code_action_async(params)}

    async def run(self, action):
        return await self.command(action.command.command, *action.command.arguments)

    async def do(self, name, line, title):
        return await self.run((await self.actions(name, line))[title])

    async def command(self, name, *arguments):
        return await self.client.workspace_execute_command_async(t.ExecuteCommandParams(name, list(arguments)))

    async def idle(self):
        """Waits until the server has nothing left to do, and returns how many folders it has listed so far."""
        async with asyncio.timeout(60):
            return await self.command("test.idle", str(self.root), str(Path.home().resolve()))

    def apply_and_save(self, edit):
        """As an editor does with the answer to a rename: it opens the files that it must, and moves others."""
        for change in edit.document_changes:
            if isinstance(change, t.RenameFile):
                old, new = (Path(to_fs_path(uri)) for uri in (change.old_uri, change.new_uri))
                old.rename(new)
                continue
            path = Path(to_fs_path(change.text_document.uri))
            if self.uri(path) not in self.buffers:
                self.open(path)
            self._apply(t.WorkspaceEdit(changes={self.uri(path): change.edits}))
            self.save(path)
            self.close(path)

    def _change(self, uri, text):
        buffer = self.buffers[uri]
        buffer.text, buffer.version = text, buffer.version + 1
        self.client.diagnostics.pop(uri, None)
        document = t.VersionedTextDocumentIdentifier(version=buffer.version, uri=uri)
        change = t.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(t.DidChangeTextDocumentParams(document, [change]))

    def _apply(self, edit):
        changes = edit.changes or {change.text_document.uri: change.edits for change in edit.document_changes}
        for uri, edits in changes.items():
            text = self.buffers[uri].text
            spans = [(self._offset(text, e.range.start), self._offset(text, e.range.end), e.new_text) for e in edits]
            for start, end, new in sorted(spans, key=lambda span: span[0])[::-1]:
                text = text[:start] + new + text[end:]
            self._change(uri, text)

    def _offset(self, text, position):
        start = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))][position.line]
        codec, width = UNITS[self.encoding]
        return start + len(text[start:].encode(codec)[: position.character * width].decode(codec))
