"""Which memory counts as mostly not in English."""

import pytest

from recall_ls.app.reports.language import is_mostly_foreign
from recall_ls.app.workspace.workspace import Workspace
from tests.support.files import WORKING, write
from tests.support.languages import ENGLISH, FOREIGN, PORTUGUESE, topics_of
from tests.support.topics import claude_folder

CODE = (
    "```python\n" + "# This is the handler that we use for all of the requests\nif a is not None: pass\n" * 20 + "```"
)


@pytest.fixture
def judged(home, root):
    def judge(*bodies):
        write(claude_folder(home, root), topics_of(*bodies))
        workspace = Workspace()
        return is_mostly_foreign(map(workspace.collection, workspace.scope(root).locations))

    return judge


@pytest.mark.parametrize("language", FOREIGN)
def test_foreign_prose_among_english_terms_and_code(judged, language):
    assert judged(*[f"{FOREIGN[language]}\n\n{CODE}"] * 3, ENGLISH)


@pytest.mark.parametrize(
    "bodies",
    [
        pytest.param([], id="nothing"),
        pytest.param(["Obrigado, e até amanhã, que já é tarde"], id="a few words"),
        pytest.param([ENGLISH, ENGLISH, f"{PORTUGUESE}\n" * 50], id="one long foreign topic"),
        pytest.param([ENGLISH, PORTUGUESE] * 3, id="half"),
        pytest.param([f"Strings:\n\n```\n{PORTUGUESE * 9}\n```"] * 3, id="foreign code"),
        pytest.param([f"{ENGLISH} The button says 确认订单, and the link Отменить заказ."] * 3, id="quoted labels"),
        pytest.param(["- Ask José García, Zoë Müller or François de la Tour\n" * 9] * 3, id="names"),
        pytest.param(["- Stack: Go, pnpm, Redis, Postgres\n- Locales: de, en, es, la, se, et\n" * 9] * 3, id="terse"),
        pytest.param(["| α | β | σ | mean loss |\n" * 30] * 3, id="symbols"),
    ],
)
def test_what_is_not_mostly_foreign(judged, bodies):
    assert not judged(*bodies)


@pytest.mark.parametrize(("foreign", "expected"), [(30, False), (70, True)])
def test_the_sample_is_of_the_whole_folder(judged, foreign, expected):
    assert judged(*[PORTUGUESE] * foreign, *[ENGLISH] * (100 - foreign)) is expected


@pytest.mark.parametrize(("foreign", "expected"), [(10, False), (30, True)])
def test_a_store_goes_by_its_entries(judged, root, foreign, expected):
    entries = [PORTUGUESE] * foreign + [ENGLISH] * (40 - foreign)
    write(root, {WORKING: "".join(f"- {text} ^tr{number:010x}\n" for number, text in enumerate(entries))})
    assert judged() is expected
