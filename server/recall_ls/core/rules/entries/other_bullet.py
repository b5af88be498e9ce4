from collections.abc import Iterator
from functools import partial

from recall_ls.core.fixes import editing
from recall_ls.core.markdown.nodes import Form, Prose
from recall_ls.core.rules import Chunk, Finding, Fix, Records, Severity, Site, chunk_rule, whole_line
from recall_ls.core.text.edits import replace

_MESSAGE = "Only a bullet that opens with a dash and a space is an entry. Start it with `- ` to make it one."


@chunk_rule("other-bullet", Severity.HINT)
def other_bullet(chunk: Chunk, _: Records) -> Iterator[Finding]:
    """A bullet does not start with a dash and a space, so it is not an entry.

    Fix: change the bullet to a dash.
    """
    for row, node in chunk.nodes:
        if isinstance(node, Prose) and node.form is Form.OTHER_BULLET:
            mark, gap = node.lines[0][0], node.lines[0][1]
            name = {"\t": "a tab", "\xa0": "a no-break space"}.get(gap, f"U+{ord(gap):04X}")
            message = f"This dash is followed by {name}. {_MESSAGE}" if mark == "-" else _MESSAGE
            yield other_bullet.at(whole_line(row, node.lines[0]), message, _fixes)


def _fixes(site: Site) -> Iterator[Fix]:
    file, span, _ = site
    width, text = (1, "-") if file.document.line(span.line)[1] == " " else (2, "- ")
    yield Fix("Make it a `- ` entry", partial(editing, file, replace(span._replace(end=width), text)), preferred=True)
