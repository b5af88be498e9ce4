from tests.support.markers import expect


def test_only_a_host_that_needs_a_lower_case_suffix_is_warned_of(root):
    expect(
        root,
        """
        === .serena/memories/X.MD
        Words << host-ignores-file
        === memory-bank/progress.md
        === memory-bank/X.MD
        """,
    )
