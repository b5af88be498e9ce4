import pytest

from tests.core.topics.folders import CLACKY, check, findings_in, fixed, folder_with, placed, topic


@pytest.mark.parametrize(
    ("block", "breaks"), [("- a\n- b", True), ("[a, b]", True), ("42", True), ("just words", False)]
)
def test_a_header_that_is_a_list_breaks_the_whole_list(block, breaks):
    (finding,) = check(f"---\n{block}\n---\n", CLACKY)
    assert (finding.code, "no list of memories at all" in finding.message) == ("invalid-frontmatter", breaks)


@pytest.mark.parametrize("value", ["off", "No", "yes", "10:30", "1.10", "010", "1,000", "0x1F"])
def test_a_value_that_ruby_changes_is_quoted(value):
    text = f"---\ntopic: Tea\ndescription: {value}\n---\n"
    (finding,) = check(text, CLACKY)
    assert (finding.code, fixed(text, finding)) == ("host-ignores-header", text.replace(value, f'"{value}"'))


@pytest.mark.parametrize(
    "field",
    [
        "description: 42",
        "description: 3.14",
        "description: 1.2.3",
        "description: 10:60",
        "description: a\ndraft: off",
        'description: a\n"2026-01-02": b',
    ],
)
def test_what_ruby_shows_as_written_is_no_finding(field):
    assert check(f"---\ntopic: Tea\n{field}\n---\n", CLACKY) == []


@pytest.mark.parametrize("form", ["{}: moved", "log:\n  {}: moved"])
def test_a_date_as_a_key_is_quoted(form):
    text = f"---\ntopic: Tea\ndescription: Green\n{form}\n---\n"
    (finding,) = check(text.format("2026-01-02"), CLACKY)
    assert fixed(text.format("2026-01-02"), finding) == text.format('"2026-01-02"')


def test_excluded_files_take_places_in_its_list():
    folder = folder_with({"old.md": topic()}, CLACKY, excluded=[f"{number}.md" for number in range(20)])
    assert placed(findings_in(folder, "old.md")) == [("beyond-host-limit", 1)]
