import re
import tomllib
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


def read(page):
    """The page's anchors as GitHub spells them, and the targets of its relative links and pictures."""
    tokens = MarkdownIt("commonmark").enable("table").parse(page.read_text())
    anchors, targets = set(), []
    for before, token in pairwise(tokens):
        parts = token.children or []
        if before.type == "heading_open":
            words = "".join(part.content for part in parts).lower()
            anchors.add(re.sub(r"[^\w -]", "", words).replace(" ", "-"))
        targets += [part.attrs[name] for part in parts for name in ("href", "src") if name in part.attrs]
    return anchors, [target for target in targets if not re.match(r"[a-z]+:", target)]


def test_every_link_leads_to_a_file_and_a_heading():
    pages = {page: read(page) for page in (README, *PAGES)}
    broken = []
    for page, (_, targets) in pages.items():
        for target in targets:
            name, _, anchor = target.partition("#")
            file = (page.parent / name).resolve() if name else page
            if not file.exists() or (anchor and (file not in pages or anchor not in pages[file][0])):
                broken.append(f"{page.name}: {target}")

    assert broken == []


def test_readme_lists_every_page():
    manual = README.read_text().partition("\n## Manual\n")[2]

    assert set(re.findall(r"\(docs/([\w-]+\.md)", manual)) == {page.name for page in PAGES}


def test_architecture_lists_the_layers_that_are_enforced():
    layers = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]["layers"]
    listing = (ROOT / "docs" / "architecture.md").read_text().partition("## Packages")[2].split("```")[1]

    named = [line.partition("   ")[0].split() for line in listing.strip().splitlines()]
    assert named == [re.findall(r"\w+", layer) for layer in layers]
