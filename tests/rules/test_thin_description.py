import pytest

from recall_ls.core.text.edits import apply_edits
from tests.faults.jobs import run
from tests.support.files import read, write
from tests.support.stores import check
from tests.support.topics import topic

BODY = "# Retries\n\nPR #12 closed issue #7: use channel #ops for alerts.\n\nPRs #13 and #14 followed.\n"
FILE = ".claude/memory/a.md"


def findings(root, description):
    write(root, {FILE: topic("a", description, BODY), ".claude/memory/MEMORY.md": "- [a](a.md)\n"})
    return [one for _, one in check(root)]


@pytest.mark.parametrize(
    "description",
    [
        "Issue",
        "Fixed in PR",
        "The",
        '"2026-06-12, PRs"',
        "Retries of uploads were mended in PR",
        "Retries (issue",
        "Use channel",
    ],
)
def test_a_cut_description_gets_a_draft_that_only_a_person_applies(root, description):
    (found,) = findings(root, description)
    assert found.code == "thin-description"
    text = read(root, FILE)
    assert apply_edits(text, found.fixes.edits) == topic(
        "a", '"PR #12 closed issue #7: use channel #ops for alerts."', BODY
    )
    assert run(root, "check --fix --yes").exit_code == 0
    assert read(root, FILE) == text


@pytest.mark.parametrize(
    "description",
    [
        "Retries",
        "Green tea",
        "Mend all of them in the same PR",
        "No emoji in PRs",
        "Known issues",
        "How to sign in",
        "茶",
    ],
)
def test_a_short_or_whole_description_is_sound(root, description):
    assert findings(root, description) == []


def test_a_value_whose_end_is_still_on_disk_is_only_a_cut_value(root):
    assert [one.code for one in findings(root, "Fixed in PR #12")] == ["cut-value"]
