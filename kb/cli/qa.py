"""`kb qa`: questions and answers to and from spreadsheets."""

import json
from pathlib import Path

import click

from kb.errors import Problem

# JSON allows these as they are, but some readers end a line at them.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


@click.group()
def qa() -> None:
    """Questions and answers in spreadsheets."""


@qa.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--agent", "slug", metavar="SLUG", required=True, help="The agent that the drafts join.")
@click.option("--dry-run", is_flag=True, help="Print how the file is read, a JSON line an item. Needs no database.")
@click.option("--submit", is_flag=True, help="Put the drafts straight into the review queue.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="How to read a date like 03/04/2026.")
def import_(file: Path, slug: str, dry_run: bool, submit: bool, dates: str | None) -> None:
    """Load FILE as drafts, all or nothing: CSV, TSV, Excel, or an export of Azure, QnABot or Dify."""
    from kb.curated_qa.sheets.reading import DATE_ORDERS, MOST_BYTES, read_sheet, refuse_faults

    with file.open("rb") as opened:
        data = opened.read(MOST_BYTES + 1)
    day_first = DATE_ORDERS.get(dates or "")
    if dry_run:
        sheet = read_sheet(data, day_first=day_first)
        refuse_faults(file.name, sheet.entries)
        _note(sheet.notes)
        for entry in sheet.entries:
            click.echo(
                json.dumps({"questions": entry.questions, "answer": entry.answer}, ensure_ascii=False)
                .translate(_LINE_ENDS)
                .encode()
            )
        return

    _start()
    from kb.accounts.models import User
    from kb.curated_qa.sheets.importing import import_sheet, submit_all

    operator = User.objects.operator()
    imported = import_sheet(data, file.name, agent=slug, actor=operator, day_first=day_first)
    _note(imported.notes)
    click.echo(f"The answers for {slug}: {imported.summary}.")
    drafts = imported.drafts + imported.waiting
    if drafts and submit:
        click.echo(f"Submitting {len(drafts):,} for review…", err=True)
        submit_all([draft.content_hash for draft in drafts], actor=operator)
    elif drafts:
        click.echo("Drafts are not served. Import again with --submit to have them reviewed.", err=True)


@qa.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--agent", "slug", metavar="SLUG", required=True, help="The agent whose answers to write.")
@click.option("--drafts", is_flag=True, help="Include drafts and revisions in review.")
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def export(file: Path, slug: str, drafts: bool, overwrite: bool) -> None:
    """Write an agent's published questions and answers to FILE, an Excel workbook."""
    if file.suffix.lower() != ".xlsx":
        raise Problem(f"The export is an Excel workbook. Name it {file.stem}.xlsx.")
    if file.exists() and not overwrite:
        raise Problem(f"{file} exists, and may hold corrections. Choose another name, or add --overwrite.")
    _start()
    from kb.accounts.models import User
    from kb.curated_qa.sheets.exporting import export_sheet

    exported = export_sheet(slug, actor=User.objects.operator(), drafts=drafts)
    file.write_bytes(exported.data)
    click.echo(f"Wrote {exported.items:,} answer{'s' * (exported.items != 1)} of {slug} to {file}.")


def _start() -> None:
    from kb.cli.startup import start  # a dry run does without it, and starts sooner

    start()


def _note(notes: list[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)
