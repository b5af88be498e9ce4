"""What `recall status` and `recall --help` show, and in which order."""

import re

import pytest

from recall_ls.program import recall as program
from tests.support.files import WORKING, write
from tests.support.topics import claude_folder, topic

NO_STORE = "Only Total Recall needs one"


def test_status_leaves_what_is_absent_to_a_flag(recall, home):
    write(home, {".clacky/memories/tea.md": topic("tea", "Tea")})
    usual, everything = recall("status").stdout, recall("status", "--all").stdout
    assert re.fullmatch(r"Topic folders\n  Clacky +1 topic .*\n\nModel .*\n", usual)
    assert everything.index("Clacky") < everything.index("not there") < everything.index(NO_STORE)
    assert recall("status", "--json").stdout == recall("status", "--json", "--all").stdout


def test_status_of_a_store_alone_lists_no_folders(recall, root):
    write(root, {WORKING: "- Tea\n"})
    usual = recall("status").stdout
    assert usual.startswith("Store")
    assert "Topic folders" not in usual


@pytest.mark.parametrize("files", [{}, {".claude/memory/.keep": ""}])
def test_status_without_memory_says_so_and_shows_where_it_looked(recall, root, files):
    shown = recall("status", cwd=write(root, files)).stdout
    assert shown.startswith(f"No memory was found for {root}.")
    assert all(place in shown for place in (".claude", ".clacky", "not there", NO_STORE))


@pytest.mark.parametrize(
    ("lines", "gauge"),
    [
        (100, f"100 of 200 lines {'█' * 15}{'░' * 15}"),
        (200, f"200 of 200 lines {'█' * 30}"),
        (201, f"201 of 200 lines, 1 over {'█' * 29}!"),
        (400, f"400 of 200 lines, 200 over {'█' * 15}{'!' * 15}"),
    ],
)
def test_a_gauge_has_its_figure_first_and_shows_an_overflow_without_colour(recall, root, home, lines, gauge):
    write(claude_folder(home, root), {"MEMORY.md": "- Note\n" * lines})
    shown = recall("status").stdout
    assert f"MEMORY.md, loaded at the start: {gauge}\n" in shown
    assert shown.startswith("No topic was found")


def test_help_lists_each_command_once_under_a_heading_with_the_common_ones_first(recall):
    shown = recall("--help").stdout
    assert re.search(r"and exit\.\n\nGet started:\n  setup .*\n  doctor .*\n\nEveryday commands:\n  status ", shown)
    assert sorted(re.findall(r"(?m)^  ([a-z][a-z-]+)  +[A-Z]", shown)) == sorted(program.list_commands(None))
