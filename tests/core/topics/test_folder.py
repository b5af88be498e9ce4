from hypothesis import given
from hypothesis import strategies as st

from recall_ls.core.memory.collection import Collection
from tests.core.topics.folders import file_with, findings_in, folder_with, topic

NAMES = ["MEMORY.md", "a.md", "b.md"]
texts = st.builds(topic, st.sampled_from("xy"), st.sampled_from(["", "[[x]]", "[[y]]", "[[X-]]", "[a](a.md)", "b.md"]))


@given(st.lists(st.tuples(st.sampled_from(NAMES), texts), max_size=6))
def test_an_edited_folder_has_the_findings_of_one_that_is_read_afresh(edits):
    folder = folder_with(dict.fromkeys(NAMES, topic("x")))
    for name, text in edits:
        folder = folder.revised([file_with(name, text)], frozenset())
        afresh = Collection(folder.location, folder.files)
        assert [findings_in(folder, name) for name in NAMES] == [findings_in(afresh, name) for name in NAMES]


def test_typing_prose_does_not_follow_the_links_again():
    folder = folder_with({"MEMORY.md": "[[tea]]", "tea.md": topic()})
    indexed = folder.indexed
    assert folder.revised([file_with("tea.md", topic(body="Other words"))], frozenset()).indexed is indexed
