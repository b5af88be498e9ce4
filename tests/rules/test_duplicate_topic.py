import pytest

from tests.support.files import write
from tests.support.markers import expect
from tests.support.stores import check
from tests.support.topics import topic

DEPLOYS = (
    "Deploy to staging first, and wait until the smoke tests have passed there. Then tag the release, tell the people "
    "on call, and watch the error rate for ten minutes before you close the ticket.\n"
)
ALIKE = "Deploy to staging first. The smoke tests there need the VPN, and the people on call can give you access.\n"
CHINESE = "先部署到预发布环境，等冒烟测试通过之后再给版本打标签，并且通知值班的同事观察十分钟的错误率。\n"


@pytest.mark.parametrize(
    ("one", "other", "is_copy"),
    [
        (DEPLOYS, DEPLOYS, True),
        (DEPLOYS, DEPLOYS.replace("ten", "five").replace(", ", ",\r\n").upper(), True),
        (CHINESE, CHINESE.replace("十", "五"), True),
        (DEPLOYS, ALIKE, False),
        (DEPLOYS, DEPLOYS + ALIKE, False),
        (DEPLOYS, f"Superseded.\n{DEPLOYS}", False),
        ("To do.\n", "To do.\n", False),
    ],
)
def test_a_near_verbatim_copy_is_reported_once_with_its_original(root, one, other, is_copy):
    files = {"a.md": topic("a", "One", other), "b.md": topic("b", "Two", one), "MEMORY.md": "- [b](b.md)\n"}
    write(root / ".claude/memory", files)
    found = [(path.name, f.related[0].path.name) for path, f in check(root) if f.code == "duplicate-topic"]
    assert found == ([("a.md", "b.md")] if is_copy else [])


def test_a_file_that_is_listed_twice(root):
    write(root / ".claude/memory", {f"{name}.md": topic(name, "About it") for name in "ab"})
    expect(
        root,
        """
        === .claude/memory/MEMORY.md
        - [a](a.md) — first
        - [b](b.md) — see also [a](a.md)
        - [A part of a](a.md#part)
        - **[again](./a.md)** << duplicate-topic
        1. [[b]] << duplicate-topic
        """,
    )
