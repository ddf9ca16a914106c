import pytest

from kb.planner.word_search import index_words, rank, synonyms_in

TEXTS = {
    "200": "What is the warranty on the BC-200?",
    "300": "What is the warranty on the BC300?",
    "2000": "How heavy is the BC-2000?",
    "wifi": "Does the inverter need Wi-Fi?",
    "email": "Which email address takes claims?",
    "cafe": "Où est le café?",
    "cycles": "Do the batteries last 6,000 cycles?",
    "japanese": "保証期間は何年ですか",
    "price": "What is the list price?",
}
GLOSSARY = {"warranty": ["guarantee"], "BC-300": ["big cabinet"], "list price": ["RRP"]}


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("warr", ["200", "300"]),
        ("warrenty", ["200", "300"]),
        ("warant", ["200", "300"]),
        ("bc200", ["200", "2000"]),
        ("BC 200 warranty", ["200"]),
        ("bc-300", ["300"]),
        ("warranty bc20", ["200"]),
        ("bc20 warranty", []),
        ("warranty on the bc-900", []),
        ("hi, how long is the warranty for a bc200 please", ["200"]),
        ("guarantee bc200", ["200"]),
        ("guarantees", ["200", "300"]),
        ("guara", ["200", "300"]),
        ("big cab", ["300"]),
        ("rrp", ["price"]),
        ("wifi", ["wifi"]),
        ("e-mail", ["email"]),
        ("CAFE", ["cafe"]),
        ("battery 6000", ["cycles"]),
        ("保証", ["japanese"]),
        ("what is the capital of France", []),
        ("?! \x00", []),
    ],
)
def test_finds_texts_by_their_words(typed, found):
    rows = rank(index_words(TEXTS.values()), typed, synonyms_in(GLOSSARY), share=0.6)
    assert sorted(list(TEXTS)[row] for row in rows) == sorted(found)


def test_a_whole_word_comes_before_a_beginning():
    assert rank(index_words(["BC-2000", "The older BC-200"]), "bc200", {}, share=1) == [1, 0]


def test_an_empty_index_finds_nothing():
    assert rank(index_words([]), "warranty", synonyms_in(GLOSSARY), share=1) == []
