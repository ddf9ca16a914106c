"""JSON in which a decimal is a number with all its digits. A float would round large amounts of money."""

import json
from decimal import Decimal
from typing import Any

import simplejson


class ExactEncoder(json.JSONEncoder):
    def encode(self, o: Any) -> str:
        return simplejson.dumps(o, use_decimal=True, ensure_ascii=self.ensure_ascii, indent=self.indent)


class ExactDecoder(json.JSONDecoder):
    def __init__(self) -> None:
        super().__init__(parse_float=Decimal)
