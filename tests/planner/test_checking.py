"""The code check holds whoever made the plan, so these plans are made by hand."""

from dataclasses import replace
from datetime import date

import pytest

from kb.planner.candidates import gather
from kb.planner.checking import objection
from kb.planner.plan import Memory, Plan, Step
from kb.planner.stock import stock_of
from kb.planner.trace import Trace
from kb.planner.understanding import understand
from kb.sql_templates.filling import Period
from tests.shop import NOW


@pytest.fixture
def case(shop, scope):
    now = scope(now=NOW)
    stock, trace = stock_of(now), Trace()
    asks = understand("When is the workshop open? How many units did we ship to NSW last month?", "", stock.questions)
    with trace.stage("candidates"):
        found = gather(now, stock, asks, Memory(), trace)

    def check(*steps, among=found):
        return objection(now, stock, Plan(steps), among)

    return check, found, *(each.chosen.step for each in found)


def test_plan_must_be_short_from_the_candidates_and_whole(case, shop):
    check, _, hours, shipped = case
    assert check(hours, shipped) is None
    assert "No step answers" in check(hours)
    assert "1 to 3 steps" in check(hours, shipped, hours, shipped)
    assert "not among the candidates" in check(hours, shipped, Step("qa", shop["weight-10"].pk))


@pytest.mark.parametrize(
    ("name", "change"),
    [("state", {"texts": ("VIC",)}), ("period", {"period": Period(start=date(2026, 1, 1), end=date(2026, 2, 1))})],
)
def test_value_that_the_asker_did_not_say_is_refused(case, name, change):
    check, found, _, shipped = case
    values = tuple(v.model_copy(update=change) if v.name == name else v for v in shipped.filling.values)
    invented = replace(shipped, filling=shipped.filling.model_copy(update={"values": values}))
    among = [replace(found[1], candidates=(replace(found[1].chosen, step=invented),))]
    assert check(invented, among=among) is not None
