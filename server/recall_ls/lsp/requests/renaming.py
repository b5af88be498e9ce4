"""Rename at a topic's header or at a link to it, and the links to a topic whose file is renamed in the editor."""

from functools import partial
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from recall_ls.app.commands.rename import Step, follow_renames, hand_over, plan
from recall_ls.app.workspace.request import Request
from recall_ls.app.workspace.workspace import Look
from recall_ls.core.advice import joined
from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import MemoryFile
from recall_ls.core.hosts.host import Location
from recall_ls.core.ide.topics import topic_at
from recall_ls.core.operations import RenameFile
from recall_ls.lsp.documents import path_of
from recall_ls.lsp.edits import workspace_edit
from recall_ls.lsp.session import Session

_FILTERS = [
    types.FileOperationFilter(types.FileOperationPattern("**/*.md", types.FileOperationPatternKind.File), "file"),
    types.FileOperationFilter(types.FileOperationPattern("**", types.FileOperationPatternKind.Folder), "file"),
]


def register(server: LanguageServer, session: Session) -> None:
    documents, workspace = session.documents, session.workspace
    handed_over: set[tuple[Path, Path]] = set()
    """An editor announces the renames that we gave it like any other."""

    def topic(params: types.RenameParams | types.PrepareRenameParams) -> tuple[Path, MemoryFile, types.Range] | None:
        """Its project, itself, and what was pointed at."""
        document = documents.get(params.text_document.uri)
        if document is None or document.home is None:
            return None
        folder = workspace.collection(document.home, Look.OPEN_FILES)
        if (file := folder.files.get(document.path)) is None:
            return None
        # By the editor's own text, which may be behind the disk. With no answer, it would rename in its own way.
        file = file.with_text(document.text)
        positions = documents.positions(document, file.text)
        found = topic_at(folder, file, params.position.line, positions.column(params.position))
        return found and (folder.location.project or folder.root, found[0], positions.range(found[1].span))

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
        return types.PrepareRenamePlaceholder(found[2], found[1].path.stem) if (found := topic(params)) else None

    @server.feature(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
    async def rename_topic(params: types.RenameParams) -> types.WorkspaceEdit | None:
        if (found := topic(params)) is None:
            return None
        start, file, _ = found
        with session.refusing(start):
            change = await session.read(lambda: plan(Request(workspace, start), str(file.path), params.new_name))
            steps = await session.write(lambda _: hand_over(change)) if session.capabilities.renames_files else None
            if message := joined(change.notes) if steps is not None else (await session.write(change.make)).message:
                session.tell(message, start)
        handed_over.clear()
        handed_over.update((step.path, step.to) for step in steps or () if isinstance(step, RenameFile))
        return workspace_edit(documents, session.capabilities, steps or ())

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, types.FileOperationRegistrationOptions(_FILTERS))
    async def will_rename_files(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        moves: dict[Location, dict[Path, Path]] = {}
        for old, new in ((path_of(one.old_uri), path_of(one.new_uri)) for one in params.files):
            home = old and documents.owner(old / "any.md" if old.is_dir() else old)
            if old and new and home and home.host.has_topics and (old, new) not in handed_over:
                moves.setdefault(home, {})[old] = new
        handed_over.clear()
        steps: list[Step] = []
        for home, some in moves.items():
            try:
                edits, rest = await session.read(partial(follow_renames, workspace, home, some))
                await session.write(rest.make)
                steps += edits
            except (RecallError, OSError) as error:
                session.warn(joined(["The links to the renamed file or folder were not updated.", str(error)]))
        return workspace_edit(documents, session.capabilities, steps) if steps else None
