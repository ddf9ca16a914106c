import numpy as np
import pytest

from kb.errors import Problem
from kb.language.inference import embed, entail, read, rerank

SHOP = "The shop opens at nine. It sells bread and milk."


def test_a_vector_does_not_depend_on_the_rest_of_its_batch():
    texts = ["When do you open?", "What are your opening hours on an ordinary day?", "I like cheese."]
    vectors = embed(texts)
    assert np.allclose(vectors[0], embed(texts[:1])[0], atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]


def test_reranker_prefers_the_passage_that_answers():
    other, answering = rerank("When does the shop open?", ["Otters hold hands.", SHOP])
    assert answering > other


def test_entailment_columns_are_entailment_neutral_contradiction():
    hypotheses = ["The shop sells milk.", "The shop is in Paris.", "The shop never opens."]
    assert entail([(SHOP, each) for each in hypotheses]).argmax(axis=1).tolist() == [0, 1, 2]


def test_reader_finds_the_span_or_says_not_here():
    (span,) = read("When does the shop open?", [SHOP])
    assert "nine" in SHOP[span.start : span.end]
    assert span.margin > 0 > read("Who owns the shop?", [SHOP])[0].margin


def test_model_that_cannot_be_loaded_names_its_setting(settings, tmp_path):
    settings.KB_EMBEDDER = str(tmp_path)
    settings.KB_CACHE = tmp_path / "cache"
    with pytest.raises(Problem, match="KB_EMBEDDER"):
        embed(["text"])
