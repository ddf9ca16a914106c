from kb.packs.exporting import export_pack
from kb.packs.importing import import_pack
from kb.review.models import Item
from tests.content import publish


def test_what_reviewers_taught_travels(load, operator, tmp_path):
    glossary = {"NO": ["Norway", "007"], "Ratio 2:1": ["two, to one", "null"]}
    load(publish=True)
    taught = {"agent": {"glossary": glossary, "strictness": "strict"}}
    taught |= {kind: {"not_questions": ["Why: not, this?"]} for kind in ("qa", "sql", "workflow")}
    items = {kind: Item.objects.filter(kind=kind).first() for kind in taught}
    plain = {kind: item.live().content for kind, item in items.items()}
    for kind, item in items.items():
        publish(kind, item.key, **plain[kind] | taught[kind])
    export_pack("shop", tmp_path / "out", actor=operator)
    for kind, item in items.items():
        publish(kind, item.key, **plain[kind])
    import_pack(tmp_path / "out", actor=operator, publish=True)
    for kind, item in items.items():
        assert item.live().content.items() >= taught[kind].items()
