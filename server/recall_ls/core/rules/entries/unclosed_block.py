from collections.abc import Iterator

from recall_ls.core.markdown.nodes import Form, Prose
from recall_ls.core.rules import Chunk, Finding, Records, Severity, chunk_rule, whole_line
from recall_ls.core.text.wording import clipped


@chunk_rule("unclosed-block", Severity.WARNING)
def unclosed_block(chunk: Chunk, _: Records) -> Iterator[Finding]:
    """A code fence or comment is never closed, so it hides the rest of the file."""
    for row, node in chunk.nodes[-1:]:
        if isinstance(node, Prose) and node.unclosed:
            opening = node.lines[0].strip()
            fence = clipped(opening[: len(opening) - len(opening.lstrip(opening[0]))], 40)
            name, ending = ("comment", "`-->`") if node.form is Form.COMMENT else ("fence", f"a line of {fence}")
            message = f"This {name} never closes, so every entry below it is hidden. End it with {ending}."
            yield unclosed_block.at(whole_line(row, node.lines[0]), message)
