from tests.sql_templates.databases import database, engine, layer, mysql_shop, pack, shop, shop_server  # noqa: F401
