"""Hypothesis strategies for memory files, made of the lines that are hard to tell apart."""

from hypothesis import strategies as st

_PREFIXES = ["", "", "", "- ", "- ", " ", "  ", "   ", "    ", "\t", "  - ", "* ", "1. ", "2) ", "> ", "-   "]
_BLOCKS = [
    "",
    "",
    "text",
    "```",
    "````",
    "~~~",
    "```sh",
    "```x```",
    "~~~ `x`",
    "<!--",
    "-->",
    "<!-- c -->",
    "# Title",
    "---",
    "===",
]
_ENTRIES = [
    "- fact",
    "- 😀 emoji  ",
    "- 绿茶\u2028\x0c\x1c more",
    "- tagged ^tr0a1b2c3d4e",
    "- typed ^tr1111111111 after",
    "- bad ^18.2",
    "- `code ^x",
    "- note <!-- open",
    "- [none]",
    "- [x] done",
    "- **status**: open",
    "- **status**:",
    "- **superseded_by**: ^tr0a1b2c3d4e",
    "- **superseded_by**:",
    "- _Added: today_",
    "- _Added_",
    "- ends in a backslash\\",
    "-\xa0odd",
    "\xa0",
    "</details>",
    "<<<<<<< ours",
    "=======",
    ">>>>>>> theirs",
    "- split ^tr 0a1b2c3d4e",
]

block_lines = st.builds(str.__add__, st.sampled_from(_PREFIXES), st.sampled_from(_BLOCKS))
lines = st.one_of(
    st.sampled_from(_ENTRIES), st.sampled_from(_ENTRIES), block_lines, st.text(max_size=4).map("- {}".format)
)
line_ends = st.sampled_from(["\n", "\n", "\r\n", "\r"])


@st.composite
def documents(draw, max_lines=25):
    text = "".join(map("".join, draw(st.lists(st.tuples(lines, line_ends), max_size=max_lines))))
    return (text + draw(st.one_of(st.just(""), lines))).replace("\0", "").replace("\ufeff", "")
