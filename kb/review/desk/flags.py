"""Words for the codes in `Revision.flags`, which packages above this one set."""

LABELS = {
    "instruction": "Seems to instruct a model",
    "secret": "Password or key",
    "card": "Card number",
    "iban": "Bank account (IBAN)",
    "national_id": "National ID",
    "email": "Email address",
    "phone": "Phone number",
    "number": "A number that its passage lacks",
}


def label(code: str) -> str:
    """A code that has no words here is still shown."""
    return LABELS.get(code) or code.replace("_", " ").capitalize()
