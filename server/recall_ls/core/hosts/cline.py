"""Cline's memory bank: plain files in the project, all of which a rule tells the model to read."""

from recall_ls.core.files.kinds import Role
from recall_ls.core.findings import Severity
from recall_ls.core.hosts.host import Host, Part
from recall_ls.core.markdown.links import Syntax

# Real banks lack some of these, and some spell the first with a capital.
_NAMES = "projectbrief", "projectBrief", "productContext", "activeContext", "systemPatterns", "techContext", "progress"

HOST = Host(
    id="cline",
    label="Cline",
    in_project=("memory-bank",),
    signs=tuple(f"{name}.md" for name in _NAMES),
    adopts=lambda system, folder: any(system.exists(folder / f"{name}.md") for name in _NAMES[:-1]),
    layout=(Part("**/*.md", Role.TOPIC),),
    links={Syntax.PATH: Severity.WARNING},
)
