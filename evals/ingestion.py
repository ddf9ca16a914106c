"""Prints how many pages a second are ingested: `python evals/ingestion.py FILE…`."""

import os
import resource
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from kb.cli.startup import start
from kb.embedded import services
from kb.errors import Problem


@dataclass(frozen=True)
class Timing:
    way: str
    pages: int
    wall: float
    cpu: float


def cpu_seconds() -> float:
    """Of this process and of Tesseract. PostgreSQL's share is in the wall time only."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(path: Path, key: str) -> Timing:
    from kb.accounts.models import User
    from kb.documents import ocr, scans
    from kb.documents.content import DocumentContent
    from kb.documents.files import store_file
    from kb.review import drafting, kinds

    operator = User.objects.operator()
    with path.open("rb") as file:
        content = DocumentContent(file=store_file(path.name, file), filename=path.name)
    revision = drafting.create(kinds.DOCUMENT, key, content, actor=operator)
    wall, cpu = time.perf_counter(), cpu_seconds()
    with (
        mock.patch.object(scans, "pieces", wraps=scans.pieces) as scanned,
        mock.patch.object(ocr, "read", wraps=ocr.read) as seen,
    ):
        revision = drafting.submit(revision, actor=operator, seen_hash=revision.content_hash, inline=True)
    wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
    pages = max(page or 0 for _, _, _, page, *_ in revision.stored_text.stretches)
    return Timing("scanned" if scanned.called else "text, pictures by OCR" if seen.called else "text", pages, wall, cpu)


def show(name: str, timings: list[Timing]) -> None:
    pages, wall, cpu = (sum(getattr(each, part) for each in timings) for part in ("pages", "wall", "cpu"))
    print(f"| {name} | {pages} | {wall:.1f} | {cpu:.1f} | {pages / wall:.2f} | {pages / cpu:.2f} |", flush=True)


def report(paths: list[Path]) -> None:
    from kb.language.inference import embed

    embed(["The model is loaded before the clock starts."])
    print("| File | Pages | Wall s | CPU s | Pages a second | Pages a CPU second |\n|---|---|---|---|---|---|")
    ways = defaultdict(list)
    for number, path in enumerate(paths):
        try:
            timing = measure(path, f"file-{number}")
        except (Problem, OSError) as error:
            print(f"{path.name}: {error}", file=sys.stderr)
            continue
        show(path.name, [timing])
        if timing.pages:
            ways[timing.way].append(timing)
    for way, timings in ways.items():
        show(f"All: {way}", timings)


def main(paths: list[Path]) -> None:
    with tempfile.TemporaryDirectory(prefix="kb-ingestion-") as scratch:
        Path(scratch).chmod(0o755)
        # The files must never reach a real installation, or a chat model.
        for name in ("DATABASE_URL", "REDIS_URL", "KB_CHAT_MODEL"):
            os.environ.pop(name, None)
        os.environ["KB_HOME"] = f"{scratch}/home"
        try:
            start()
            report(paths)
        finally:
            services.stop(Path(scratch).resolve() / "home")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(name) for name in sys.argv[1:]])
