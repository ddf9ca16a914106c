"""Reads the words in a picture with Tesseract: the one on PATH, or else conda-forge's."""

import io
import math
import os
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from statistics import median
from xml.etree import ElementTree

from PIL import Image

from kb.embedded import programs
from kb.errors import Invalid, Problem

MOST_PAGES = 200  # of one file
MOST_PIXELS = 16_000_000  # a larger page is scaled down to this
SECONDS_A_PAGE = 120
LEAST_CONFIDENCE = 40  # of 100
ILLEGIBLE = "[illegible]"

_SHORT_SIDE = 2000  # small print is misread in a picture of fewer pixels


@dataclass(frozen=True)
class Sighting:
    """A word, placed in pixels as if the page lay straight."""

    text: str
    left: float
    right: float
    baseline: float
    size: float  # of its line's type


@dataclass(frozen=True)
class Scan:
    words: list[Sighting]
    width: int
    height: int

    @property
    def legible(self) -> list[str]:
        return [word.text for word in self.words if word.text != ILLEGIBLE]


def check_pages(count: int) -> None:
    if count > MOST_PAGES:
        raise Invalid("file", f"The file has {count:,} scanned pages, and the limit is {MOST_PAGES}. Split it.")


def read(picture: Image.Image) -> Scan:
    """Raises Invalid if Tesseract cannot be had, fails or takes too long."""
    picture = _prepared(picture)
    lines = _recognise(picture)
    angles = Counter(round(_said(line).get("textangle", [0])[0]) for line in lines for _ in line)
    if angles and (angle := angles.most_common(1)[0][0]):
        picture = picture.rotate(-angle, expand=True)
        lines = _recognise(picture)
    return Scan(_words([line for line in lines if "textangle" not in _said(line)]), *picture.size)


def _prepared(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda level: level * (1 / 256))  # 16 bits would be clipped to white
    elif picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    wanted = min(2.0, max(1.0, _SHORT_SIDE / min(picture.size)))
    # Tesseract takes no side of more than 32,767 pixels.
    scale = min(wanted, math.sqrt(MOST_PIXELS / (picture.width * picture.height)), 32_000 / max(picture.size))
    size = (max(1, int(picture.width * scale)), max(1, int(picture.height * scale)))
    return picture.convert("L").resize(size, Image.Resampling.LANCZOS)


def _program() -> str:
    try:
        return shutil.which("tesseract") or str(programs.find("tesseract", programs.OCR))
    except Problem as problem:
        raise Invalid("file", f"The file needs OCR, which is not available. {problem}") from problem


def _recognise(picture: Image.Image) -> list[ElementTree.Element]:
    file = io.BytesIO()
    picture.save(file, "PPM")
    command = [_program(), "stdin", "stdout", "-l", "eng", "--psm", "1", "-c", "tessedit_create_hocr=1"]
    # More threads only slow it down on a busy machine, and it has no need of the server's secrets.
    environment = {name: os.environ[name] for name in ("PATH", "HOME", "TESSDATA_PREFIX") if name in os.environ}
    try:
        result = subprocess.run(
            command,
            input=file.getvalue(),
            capture_output=True,
            check=True,
            timeout=SECONDS_A_PAGE,
            env=environment | {"OMP_THREAD_LIMIT": "1"},
        )
        page = ElementTree.fromstring(result.stdout)
    except subprocess.TimeoutExpired as error:
        raise Invalid("file", f"OCR of one page took longer than the limit of {SECONDS_A_PAGE} seconds.") from error
    except subprocess.CalledProcessError as error:
        cause = " ".join(error.stderr.decode(errors="replace").split())[-200:] or f"status {error.returncode}"
        raise Invalid("file", f"OCR failed, as Tesseract stopped with an error ({cause}).") from error
    except (OSError, ElementTree.ParseError) as error:
        raise Invalid("file", f"OCR failed, as Tesseract does not run properly ({error}).") from error
    return [each for each in page.iter() if any(child.get("class") == "ocrx_word" for child in each)]


def _said(element: ElementTree.Element) -> dict[str, list[float]]:
    """hOCR keeps its measurements in the title: `bbox 1 2 3 4; x_wconf 96`."""
    entries = (entry.split() for entry in element.get("title", "").split(";"))
    return {name: list(map(float, values)) for name, *values in entries}


def _words(lines: list[ElementTree.Element]) -> list[Sighting]:
    slopes = [_said(line).get("baseline", [0.0])[0] for line in lines if len(line) >= 4]
    skew = median(slopes or [0.0])
    words = []
    for line in lines:
        about = _said(line)
        start, top, end, bottom = about["bbox"]
        slope, offset = about.get("baseline", [0.0, 0.0])
        baseline = bottom + offset + slope * (end - start) / 2 - skew * (start + end) / 2
        size = max(1.0, about.get("x_size", [bottom - top])[0])
        for word in line:
            said = _said(word)
            if text := "".join(word.itertext()).strip():
                # A doubtful word is marked rather than left out, since it may be a "not".
                if said["x_wconf"][0] < LEAST_CONFIDENCE:
                    is_bullet = word is line[0] and len(line) > 2 and len(text) == 1 and not text.isdigit()
                    text = "•" if is_bullet else ILLEGIBLE
                left, _, right, _ = said["bbox"]
                words.append(Sighting(text, left + skew * baseline, right + skew * baseline, baseline, size))
    return words
