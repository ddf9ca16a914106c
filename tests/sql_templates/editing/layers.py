"""A layer with each kind of join, for tests that need no database."""

from kb.sql_templates.engines.exchange import Catalog
from kb.sql_templates.layer import Engine, SourceContent

COLUMNS = {
    "customers": "id name region credit",
    "orders": "id customer_id state total day",
    "lines": "order_id position product_id quantity",
    "payments": "id order_id amount",
    "products": "id price",
    "notes": "order_id words",
    "regions": "code target",
}
CATALOG = Catalog(
    {table: dict.fromkeys(columns.split(), "") for table, columns in COLUMNS.items()},
    {},
    foreign_keys={("orders", "customer_id"): ("customers", "id"), ("lines", "product_id"): ("products", "id")},
    unique_keys={
        **dict.fromkeys(["customers", "orders", "payments"], (("id",),)),
        "lines": (("order_id", "position"),),
    },
)


def layer_in(engine):
    tables = {table: {"columns": dict.fromkeys(columns.split())} for table, columns in COLUMNS.items()}
    tables["customers"]["columns"]["region"] = {"references": "regions.code"}
    layer = SourceContent.parse({"engine": "postgresql", "location": "postgresql://db.example/shop", "tables": tables})
    return layer.model_copy(update={"engine": Engine(engine)})
