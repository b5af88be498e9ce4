"""One file for each finding, with its fixes. The editor, the CLI, the settings and the docs all go by these."""

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.files.kinds import Role
from recall_ls.core.files.records import Records
from recall_ls.core.findings import Finding, Severity, whole_line
from recall_ls.core.fixes import Fix, Rewrite
from recall_ls.core.markdown.document import Chunk
from recall_ls.core.rules.definition import Context, Site, chunk_rule, collection_rule, file_rule

__all__ = [
    "Chunk", "Context", "Finding", "Fix", "MemoryFile", "Records", "Rewrite", "Role", "Severity", "Site",
    "chunk_rule", "collection_rule", "file_rule", "whole_line",
]  # fmt: skip
