"""Start and end, settings, and workspace folders."""

from contextlib import suppress
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from recall_ls.core.memory.settings import read_settings
from recall_ls.core.rules.registry import RULES
from recall_ls.lsp.capabilities import Capabilities
from recall_ls.lsp.documents import path_of
from recall_ls.lsp.phrasing import Phrasing
from recall_ls.lsp.session import Session

SECTION = "recall"


def register(server: LanguageServer, session: Session) -> None:
    initial: dict[str, Any] = {}
    complained: set[str] = set()
    updates = 0

    def configure(settings: dict[str, Any]) -> None:
        for complaint in session.workspace.configure(initial | settings):
            if complaint not in complained:
                complained.add(complaint)
                session.warn(f"In the editor's settings for recall: {complaint}")
        session.documents.projects.expire(session.documents.folders)
        session.documents.rediscover(settings_changed=True)
        session.follower.recheck()

    async def update_settings(pushed: dict[str, Any] | None) -> None:
        """Asks for them unless they were pushed. An answer that newer settings have overtaken is dropped."""
        nonlocal updates
        updates = this_update = updates + 1
        if pushed is not None:
            configure(pushed)
        elif session.capabilities.configuration:
            with suppress(JsonRpcException):
                params = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
                answers = await server.workspace_configuration_async(params)
                if answers and isinstance(answers[0], dict) and this_update == updates:
                    configure(answers[0])

    def find_folders() -> None:
        uris = [folder.uri for folder in server.workspace.folders.values()]
        session.documents.folders = [
            path for uri in uris or [server.workspace.root_uri] if uri and (path := path_of(uri))
        ]
        session.documents.projects.expire(session.documents.folders)
        session.documents.rediscover()

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        session.capabilities = Capabilities(params)
        session.documents.encoding = server.workspace.position_encoding or session.documents.encoding
        session.window.attach(shows_progress=session.capabilities.progress)
        names, wants_notices = session.capabilities.command_names, session.capabilities.wants_notices
        session.documents.phrasing = Phrasing(names, session.documents.projects if wants_notices else None)
        find_folders()
        initial.update(_section(params.initialization_options) or {})
        if initial:
            configure({})

    @server.feature(types.INITIALIZED)
    async def initialized(_: types.InitializedParams) -> None:
        session.follower.start()
        await update_settings(None)

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def did_change_configuration(params: types.DidChangeConfigurationParams) -> None:
        await update_settings(_section(params.settings))

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def did_change_folders(_: types.DidChangeWorkspaceFoldersParams) -> None:
        find_folders()
        session.follower.recheck()

    @server.feature(types.SHUTDOWN)
    def shutdown(_: None) -> None:
        session.follower.stop()


def _section(settings: object) -> dict[str, Any] | None:
    """Some clients send our section alone, and others send it under its name. Others' sections give None."""
    if not isinstance(settings, dict):
        return None
    if SECTION in settings:
        return settings[SECTION] if isinstance(settings[SECTION], dict) else {}
    return settings if any(read_settings(settings, RULES, "editor")) else None
