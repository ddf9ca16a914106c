from tests.sql_templates.databases import database, engine, layer, pack, shop, shop_server  # noqa: F401
