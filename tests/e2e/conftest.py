"""The real program: as a process, and as a server over stdio."""

import pytest

from tests.support.assistants import Machine
from tests.support.editor import Editor, capabilities_of, make_client
from tests.support.program import program


@pytest.fixture
async def start_editor(root, capfd):
    """Starts a server. `profile` names pytest-lsp's copy of an editor's capabilities, or is capabilities.

    `prelude` is Python that the server's process runs first. `inside` is a command that runs it, such as `unshare`.
    """
    clients = []

    async def start(profile="visual-studio-code", options=None, folder=root, name=None, prelude="", inside=()):
        client = make_client()
        editor = Editor(client, folder)
        await client.start_io(*program(prelude, inside), "lsp")
        clients.append(client)
        capabilities = capabilities_of(profile) if isinstance(profile, str) else profile
        await editor.start(capabilities, options, name)
        return editor

    yield start
    for client in clients:
        await client.shutdown_session()
        await client.stop()
    assert "Traceback" not in capfd.readouterr().err


@pytest.fixture
async def client(start_editor):
    """A server in `root`, for a client that asks for all that ours do."""
    capabilities = capabilities_of("visual-studio-code")
    names = {"maintain": "Review", "undo": "Undo", "adopt": "Adopt", "demote": "Demote {}", "archive": "Archive {}"}
    capabilities.experimental = {"recallNotices": True, "recallWrites": True, "recallCommands": names}
    return await start_editor(capabilities)


@pytest.fixture(params=["visual-studio-code", "neovim"])
async def editor(request, start_editor):
    """A server in `root`, under each editor's capabilities."""
    return await start_editor(request.param)


@pytest.fixture
def machine(home, root, tmp_path_factory):
    """With the real assistants."""
    return Machine(home, root, tmp_path_factory.mktemp("machine"))
