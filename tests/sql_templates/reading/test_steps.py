from kb.sql_templates.filling import Origin
from kb.sql_templates.reading import Fit, parameters, read_step, without_values


def test_a_step_takes_presets_and_leaves_the_rest_to_the_question(manager, templates):
    reading = read_step(manager, templates["takings"], {"period": "last month"}, "Run the audit pack for Harbour")
    assert reading.fit == Fit.FITS
    assert parameters(reading.filling) == {
        "clinic": "Harbour",
        "period_start": "2026-11-01",
        "period_end": "2026-12-01",
    }
    assert [value.origin for value in reading.filling.values] == [Origin.QUESTION, Origin.WORKFLOW]
    assert reading.unused == ("audit pack",)


def test_a_step_does_not_run_on_a_bad_preset_or_a_twisted_value(manager, templates):
    cases = [
        ("takings", {"period": "whenever"}, "Run it", Fit.NEEDS_VALUE),
        ("takings", {"period": "last month except Fridays"}, "Run it", Fit.NEEDS_VALUE),
        ("takings", {"period": "2025", "clinic": ["Harbour", "Eastwood"]}, "Run it", Fit.NEEDS_VALUE),
        ("takings", {}, "Run it for Harbour", Fit.NEEDS_VALUE),
        ("top-vets", {"n": 99}, "Run it", Fit.NEEDS_VALUE),
        ("top-vets", {"n": 2}, "Run it for Harbour and Northgate", Fit.CANNOT_HONOUR),
        ("top-vets", {"n": 2}, "Run it except Harbour", Fit.CANNOT_HONOUR),
    ]
    for key, preset, question, fit in cases:
        assert read_step(manager, templates[key], preset, question).fit == fit, (preset, question)


def test_values_are_taken_out_of_a_text(manager, templates):
    text = "Run the monthly review for Harbour and Northgate in March 2025."
    assert without_values(manager, [templates["takings"]], text) == "Run the monthly review."
    assert without_values(manager, [], text) == text
