import io
import json
import logging
import logging.config

import pytest
from pydantic import BaseModel

from kb.language import chat
from kb.language.masking import Masked
from tests.chat_server import KEY, provider, said  # noqa: F401

MASKED = {
    "Write to o'neil+hr@example.co.uk.": "Write to [EMAIL_1].",
    "'a@example.com', b@example.com, a@example.com": "'[EMAIL_1]', [EMAIL_2], [EMAIL_1]",
    "[EMAIL_1] is not a@example.com": "[EMAIL_1] is not [EMAIL_2]",
    "ｍｅｉ＠example.com and me\u200bi@example.com": "[EMAIL_1] and [EMAIL_2]",
    "Call +61 2 9374 4000,415-555-0132 or Tel: 93744000": "Call [PHONE_1],[PHONE_2] or Tel: [PHONE_3]",
    "Card\n4111\xa01111\xa01111\xa01111 12/29": "Card\n[CARD_1] 12/29",
    r"Quoted: 'Card\n4111111111111111'": r"Quoted: 'Card\n[CARD_1]'",
    "Pay GB82 WEST 1234 5698 7654 32 BIC WESTGB2L": "Pay [IBAN_1] BIC WESTGB2L",
    "536-22-1847, passport number: PA1234567": "[NATIONAL_ID_1], passport number: [NATIONAL_ID_2]",
    'The password is Tern"2024\\x!.': "The password is [SECRET_1].",
    "passphrase = 'blue tern 2024' now": "passphrase = '[SECRET_1]' now",
    "redis://:p@ss-w0rd@localhost/0": "redis://:[SECRET_1]@localhost/0",
    f"sk-{'a1' * 30} and Bearer {'b2' * 10}": "[SECRET_1] and Bearer [SECRET_2]",
    "-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY----- ok": "[SECRET_1] ok",
}
KEPT = [
    "BC-200, KT-40/3, SKU 4410-2231, part 000-12-3456, order 4111 1111 1111 1112",
    "$1,299.00, £2,400, €12.345.678,90, 3@2.25, +12.5%, 1 200 300 units",
    "2026-03-15, 03/04/2026, 15.03.2026, 09:30-17:00, 2024-2025, FY26 Q3",
    "Your password is changed every 90 days. See https://example.com:8443/help",
]


class Echo(BaseModel):
    text: str


@pytest.mark.parametrize(("text", "expected"), [*MASKED.items(), *zip(KEPT, KEPT, strict=True)])
def test_masks_and_restores_in_text_and_in_json(text, expected):
    assert Masked(text).text == expected
    masked = Masked(json.dumps({"text": text}))
    assert json.loads(masked.text) == {"text": expected}
    assert json.loads(masked.restore(masked.text)) == {"text": text}


def test_the_provider_and_the_meter_see_placeholders_and_the_caller_the_originals(provider):  # noqa: F811
    provider.script(Echo, lambda body: said({"text": body["messages"][1]["content"]}))
    question = f"Is the BC-200 $1,299 for mei@example.com? I use {KEY}"
    with chat.metered() as meter:
        assert chat.ask("description.v1", question, Echo).value.text == question
    assert provider.asked(Echo) == ["Is the BC-200 $1,299 for [EMAIL_1]? I use [SECRET_1]"]
    assert "mei@" not in repr(meter.calls)


def test_logs_are_masked_with_their_tracebacks(settings):
    written = io.StringIO()
    handler = logging.StreamHandler(written)
    line = dict(settings.LOGGING["formatters"][settings.LOGGING["handlers"]["stderr"]["formatter"]])
    handler.setFormatter(logging.config.DictConfigurator({}).configure_formatter(line))
    logger = logging.Logger("masked")
    logger.addHandler(handler)
    logger.error("For %s", "mei@example.com", exc_info=ValueError("Card 4111111111111111"))
    assert written.getvalue().endswith("ERROR masked: For [EMAIL_1]\nValueError: Card [CARD_1]\n")
