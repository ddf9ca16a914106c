import pytest

from kb.documents.writing_checks import objection, plain_objection

ABOUT = "BC-200 datasheet > Terms"
OIL = "Oil the chain every 200 kilometres."
RETURNS = "Returns are accepted within 30 days, but not for sale items."


@pytest.mark.parametrize(
    ("source", "sentence", "why"),
    [
        (OIL, "Oil the chain every two hundred km.", None),
        (OIL, "Oil the chain every 300 kilometres.", "number"),
        (OIL, "Oil the chain every 200 miles.", "number"),
        (OIL, "Oil the chain every 200.", "number"),
        (OIL, "Oil the chain every 200 kilometres, or weekly.", "unit, date"),
        (OIL, "Oil the chain every 200 kilometres with Slicko.", "name"),
        (OIL, "Oil the chain every 200 kilometres at oil.example.", "address"),
        (OIL, "Don’t oil the chain every 200 kilometres.", "negation"),
        (OIL, "Oil the chain every 200 kilometres and replace worn brake pads.", "too many"),
        (RETURNS, "Returns are accepted within 30 days, except for sale items.", None),
        (RETURNS, "Returns are accepted within 30 days.", "negation"),
        ("Delivery takes 10 working days.", "Delivery takes 10 days.", "number"),
        ("Delivery takes up to 10 days.", "Delivery takes 10 days.", "upper limit"),
        ("Delivery is free if you order online.", "Delivery is free.", "condition"),
        ("The fee is $1,200 per year.", "The fee is 1200 dollars per year.", None),
        ("The fee is $1,200 per year.", "The fee is £1,200 per year.", "number"),
        ("The fee is $1,200 per year.", "The fee is $1,200 per month.", "unit"),
        ("Store it at -5 °C.", "Store it at 5 °C.", "number"),
        ("Frames last 5 years and tyres 2 years.", "Frames last 2 years and tyres 5 years.", "number"),
        ("Install version 2.4.1.", "Install version 2.4.7.", "address"),
        ("The cabinet weighs 90 kg.", "The BC-200 cabinet weighs 90 kg.", None),
        ("The cabinet weighs 90 kg.", "The BC-300 cabinet weighs 90 kg.", "code"),
        ("The BC-300 weighs 120 kg.", "The BC-200 weighs 120 kg.", "code"),
    ],
)
def test_plain_code_holds_a_sentence_to_its_source(source, sentence, why):
    found = plain_objection(sentence, source, ABOUT)
    assert why in (found or "") if why else found is None


def test_entailment_catches_what_has_the_same_words():
    source = "The customer pays the installer."
    assert objection("The installer is paid by the customer.", source, "Fees") is None
    assert objection("The customer sues the installer.", source, "Fees") == "it does not follow from the passage"
