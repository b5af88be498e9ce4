import pytest

from recall_ls.search.lexical.languages import language_of
from recall_ls.search.lexical.terms import normalized, terms
from recall_ls.search.values import Passage
from tests.search.support import FACTS, SUBJECTS, found, recalled, subject, topics

INFLECTED = [
    ("резервная копия", "Делаем резервную копию каждую ночь"),
    ("сервера", "На сервере мало памяти"),
    ("резервна копія", "Робимо резервну копію щоночі"),
    ("повідомлення користувачів", "Повідомленням користувача керує окремий сервіс"),
    ("kopia zapasowa", "Robimy kopię zapasową co noc"),
    ("baza danych", "Hasło do bazy danych jest w sejfie"),
    ("záloha databáze", "Zálohu databází děláme každou noc"),
    ("백업을 복원하기", "데이터베이스 백업은 매주 복원합니다"),
    ("배포했어요", "화요일에 배포합니다"),
    ("Rechnungen", "Die Rechnung wird am Monatsende verschickt"),
    ("faturas vencidas", "A fatura é cobrada quando está vencida"),
    ("sauvegardes chiffrées", "La sauvegarde est chiffrée avec une clé"),
]


@pytest.mark.parametrize(("query", "text"), INFLECTED)
def test_inflected_words_match_among_any_other_languages(engine, query, text):
    everything = [*FACTS, *(other for _, other in INFLECTED)]
    assert found(engine, [text], query) == [text]
    assert found(engine, everything, query)[0] == text
    assert recalled(engine, (*FACTS, Passage(text)), query) == [text]
    assert topics(engine, query, [*SUBJECTS, subject("Notes", text)]) == ["Notes"]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("bazy", "Baza danych"),
        ("do bazy", "Baza produkcyjna"),
        ("baza", "Hasło do bazy"),
        ("no desplegamos", "Desplegar viernes"),
        ("dati", "Dato mancante"),
        ("cartões", "Cartão expirado"),
        ("filerna", "Radera fil"),
        ("fájlokat", "Fájl törlése"),
        ("тестів", "Тести вночі"),
        ("файловете", "Файл липсва"),
    ],
)
def test_an_inflected_word_matches_where_both_sides_are_too_short_to_tell_the_language(keyword, query, text):
    assert found(keyword, [text], query) == [text]
    assert found(keyword, [*FACTS, text], query) == [text]
    assert recalled(keyword, (Passage(text), Passage("Use pnpm")), query) == [text]


@pytest.mark.parametrize(
    ("query", "text"), [("content", "Context limits"), ("the mode", "Mod list"), ("line", "Link checks")]
)
def test_english_words_that_only_look_alike_do_not_match(keyword, query, text):
    assert found(keyword, [text], query) == []


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Los Angeles office", None),
        ("the Los Angeles office", "en"),
        ("Rio de Janeiro trip via Las Vegas", "en"),
        ("die cast parts", None),
        ("Wie hoch ist der höchste Berg der Welt?", "de"),
        ("não sei onde fica o arquivo", "pt"),
        ("gdzie jest kopia, której szukam?", "pl"),
    ],
)
def test_language(text, language):
    assert language_of(text) == language


def test_a_foreign_name_does_not_turn_the_model_off(hybrid):
    text = "Our California workplace is downtown"
    assert found(hybrid, [*FACTS, text], "Los Angeles office")[0] == text


def test_an_ending_that_the_stemmer_misses(engine):
    assert found(engine, ["A migração é feita à noite"], "migrações")


def test_words_of_grammar_make_no_hit(engine):
    assert found(engine, ["Die Datenbank ist in der Schweiz"], "Wie hoch ist der höchste Berg der Welt?") == []


def test_a_run_of_combining_marks_is_broken_up_before_it_is_sorted():
    marks = "\u0301\u0316\u20d0" * 100
    assert max(map(len, normalized(f"x{marks}", "NFKD").split("\u034f"))) <= 31
    assert [term.text for term in terms(f"tea{marks} pot")] == ["tea", "pot"]
