from tests.faults.jobs import run
from tests.support.files import write
from tests.support.markers import expect
from tests.support.topics import TOKEN


def test_links_and_secrets_are_checked_and_nothing_else(root):
    expect(
        root,
        f"""
        === memory-bank/activeContext.md
        - See [the API](features/api.md), [the guide](docs/guide.md) and [[anything]]
        - [Gone](gone.md) << broken-link
        === memory-bank/features/api.md
        Use {TOKEN} << secret
        === docs/guide.md
        """,
    )


def test_a_bank_is_found_from_a_subfolder_and_recalled(root):
    write(root, {"memory-bank/techContext.md": "# Tech context\n\nWe use Postgres.\n", "src/a.py": ""})
    assert "Cline" in run(root / "src", "status").stdout
    assert "We use Postgres." in run(root / "src", "topic 'tech context'").stdout


def test_a_package_of_that_name_is_no_bank(root):
    write(root, {"memory-bank/README.md": "[Gone](gone.md)"})
    assert "Cline" not in run(root, "status").stdout
