"""Whatever the Markdown, a merge or an extraction loses no line, and hides none in code or a comment."""

import re

from hypothesis import given
from hypothesis import strategies as st

from recall_ls.core.errors import RecallError
from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.hosts.claude_code import HOST
from recall_ls.core.hosts.host import Location
from recall_ls.core.markdown.links import prose_runs
from recall_ls.core.memory.collection import Collection
from recall_ls.core.plans.extracting import Extraction, extract
from recall_ls.core.plans.merging import plan_merge

FORMS = [
    *(
        "",
        "",
        "@",
        "@:",
        "# @",
        "## @",
        "### @",
        "---",
        "===",
        "- @",
        "  - @",
        "   @",
        "1. @",
        "> @",
        "-",
    ),
    *("```", "  ```", "- ```", "<!--", "-->", "| @ |", "- [@](a.md)", "[@](b.md#x)", "## x", "[@](#x)", "[[a#x|@]]"),
    *("[r]: @.png", "@ [r]", "[^n]: @", "@[^n]", "key: @"),
]
texts = st.lists(st.sampled_from(FORMS), max_size=12)


def folder_of(path, end, **forms):
    files = {}
    for name, lines in forms.items():
        text = end.join(line.replace("@", f"w{name}{row}w") for row, line in enumerate(lines))
        role = Role.INDEX if name == "MEMORY" else Role.TOPIC
        files[path / f"{name}.md"] = MemoryFile(path / f"{name}.md", Tier.TOPIC, role, Content(text))
    return Collection(Location(path, HOST), files)


def words(texts):
    return set(re.findall(r"w\w+?\dw", " ".join(texts)))


def prose(texts):
    files = (MemoryFile(None, Tier.TOPIC, Role.TOPIC, Content(text)) for text in texts)
    return words(run for file in files for _, run in prose_runs(file.body, 0))


def check(folder, planner, *arguments):
    try:
        plan = planner(folder, *arguments)
    except RecallError:
        return
    before = {path: file.text for path, file in folder.files.items()}
    after = [text for text in (before | {one.path: one.texts[1] for one in plan.changes}).values() if text]
    assert words(before.values()) <= words(after)
    assert prose(before.values()) <= prose(after)


@given(texts, texts, texts, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["a", "MEMORY"]))
def test_no_line_is_lost_or_hidden(tmp_path_factory, a, b, index, end, source):
    root = tmp_path_factory.getbasetemp()
    folder = folder_of(root, end, a=a, b=b, MEMORY=index)
    check(folder, plan_merge, [root / "a.md"], root / "b.md")
    for line in range(13):
        check(folder, lambda *given: extract(*given).plan, [Extraction(root / f"{source}.md", line)])
