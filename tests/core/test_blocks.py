from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from recall_ls.core.markdown.blocks import BlockScanner, LineKind
from tests.support.markdown import block_lines

KINDS = {"fence": LineKind.FENCE, "html_block": LineKind.COMMENT}


@settings(max_examples=max(1500, settings.default.max_examples))
@given(st.lists(block_lines, max_size=10))
def test_fences_and_comments_agree_with_markdown_it(lines):
    tokens = MarkdownIt("commonmark").parse("\n".join([*lines, ""]))
    blocks = [token for token in tokens if token.type in KINDS]
    # Unlike CommonMark, markdown-it ends a comment in a list item at a blank line.
    cut_short = (t for t in blocks if t.type == "html_block" and t.level and "-->" not in t.content)
    assume(not any(lines[token.map[1] :] and not lines[token.map[1]].strip() for token in cut_short))
    expected = {number: KINDS[token.type] for token in blocks for number in range(*token.map) if lines[number].strip()}

    scanner = BlockScanner()
    kinds = [scanner.feed(line) for line in lines]
    assert {n: kind for n, kind in enumerate(kinds) if kind in KINDS.values() and lines[n].strip()} == expected
