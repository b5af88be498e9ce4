"""A topic's own words, from which a field of its header can be drafted."""

from recall_ls.core.files.file import MemoryFile
from recall_ls.core.markdown.document import parse
from recall_ls.core.markdown.nodes import Entry, Form, Heading, Prose


def first_words(file: MemoryFile) -> tuple[str, str]:
    """Its first heading, and its first paragraph or bullet. Each is empty if there is none."""
    heading = prose = ""
    for _, node, _ in parse(file.body[:4096]).nodes():
        if isinstance(node, Heading):
            heading = heading or node.text
        elif isinstance(node, Entry) or (isinstance(node, Prose) and node.form in (Form.PARAGRAPH, Form.OTHER_BULLET)):
            prose = prose or node.text
    return heading, prose
