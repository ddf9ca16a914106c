"""A small pack that uses every field."""

from kb.review.models import Revision

DATASHEET = "# Datasheet\n\nThe kettle is covered for 2 years or 6,000 boils.\n"

PACK = """\
format: 1
agent: {slug: shop, name: Shop, mode: grounded, timezone: Europe/Oslo, fiscal_year_starts: 7, groups: [sales]}
qa:
  - key: warranty
    questions: [How long is the kettle covered?]
    answer: Two years.
    evidence: {document: datasheet, quote: 2 years or 6,000 boils}
  - key: offer
    questions: [Is there an offer?]
    answer: No
    valid_from: 2020-01-01
    valid_until: 2020-12-31
    groups: [buyers]
sources:
  - key: erp
    url: sqlite:///erp.sqlite
    tables:
      orders:
        row_filter: {column: country, attribute: countries}
        columns:
          country: {values: {NO: [Norway]}}
          units: {description: Kettles sold, synonyms: [quantity]}
          day: {}
templates:
  - key: sold
    source: erp
    questions: [How many did we sell in Norway last month?]
    sql: |
      SELECT country, SUM(units) AS units FROM orders
      WHERE country IN (:country) AND day >= :period_start AND day < :period_end
      GROUP BY country LIMIT :most
    parameters:
      country: {type: value, column: orders.country, optional: true}
      period: {type: period}
      most: {type: integer, min: 1, max: 10, default: 5}
    droppable: [country]
documents:
  - {key: datasheet, file: docs/datasheet.md, title: Datasheet, groups: [sales], authority: reference,
     effective: 2020-01-01, supersedes: old, sensitivity: confidential, metadata: {edition: 1.10}}
  - {key: old, file: docs/old.md}
workflows:
  - key: review
    questions: [Run the review]
    steps: [{kind: sql, key: sold, parameters: {period: last month}}, {kind: qa, key: warranty}]
"""
ITEMS = 8  # with the agent


def changed(old, new, manifest=PACK):
    assert manifest.count(old) == 1
    return manifest.replace(old, new)


def one_answer(answer="Yes.", *, slug="shop", key="open"):
    item = f"- key: {key}\n  questions: [Are you open?]\n  answer: {answer}\n"
    return f"format: 1\nagent: {{slug: {slug}, name: Shop}}\nqa:\n{item}"


def published():
    return {(revision.item.kind, revision.item.key): revision.content for revision in Revision.objects.live()}


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())
