"""Which encoding a text is in, when it is not Unicode. Detectors guess poorly from a few words, so they come second."""

import re
from unicodedata import normalize

from charset_normalizer import from_bytes
from charset_normalizer.utils import is_multi_byte_encoding

SAMPLE = 200_000  # bytes

# Windows-1252 is by far the likeliest. The last two are Excel's "Macintosh" and "MS-DOS" CSV.
_LATIN = ("cp1252", "cp1250", "mac_roman", "cp850")
_COMMONEST_LETTERS = {"cp1251": "оеаинтсрвлкм", "koi8-r": "оеаинтсрвлкм", "cp1253": "αοιετσνηυρπκ"}
_QUOTED_ACCENTS = re.compile(rb"[\x91\x93\xab\xbf\xa1]?[\xc0-\xff]{0,2}[\x85\x92\x94\xbb]*")
_WITHIN_WORDS = "’‘–—…•·×÷°®™©±´²€£\xa0\xad"


def guess(data: bytes) -> str | None:
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())[:SAMPLE]
    runs = [run for run in re.findall(rb"[\x80-\x9f\xa1-\xff]{3,}", sample) if not _QUOTED_ACCENTS.fullmatch(run)]
    foreign = sum(map(len, runs))
    high = len(re.findall(rb"[\x80-\xff]", sample))
    # In a Latin script, accented letters seldom stand three in a row.
    if foreign * 3 <= high and (latin := _latin(sample, high)):
        return latin
    detected = from_bytes(data).best()
    # Nearly any bytes pass for Shift JIS's half-width letters.
    if detected is None or not is_multi_byte_encoding(detected.encoding) or re.search("[ｦ-ﾟ]", str(detected)):
        likeliest = max(_COMMONEST_LETTERS, key=lambda encoding: _familiarity(sample, encoding))
        if _familiarity(sample, likeliest) >= 0.6:
            return likeliest
    return detected.encoding if detected else None


def _latin(sample: bytes, high: int) -> str | None:
    oddities = {encoding: _oddities(sample, encoding) for encoding in _LATIN}
    if oddities["cp1252"] * 5 < high:
        return "cp1252"
    best = min(_LATIN, key=oddities.__getitem__)
    return best if oddities[best] * 5 < high else None


def _oddities(sample: bytes, encoding: str) -> int:
    """Symbols and capitals inside words, which is how a wrong encoding shows."""
    try:
        text = f" {sample.decode(encoding)} "
    except UnicodeDecodeError:
        return len(sample)
    count = 0
    for match in re.finditer(rf"[^\x00-\x7f{_WITHIN_WORDS}]", text):
        before, this, after = text[match.start() - 1], match[0], text[match.end()]
        if before.isalpha() and this.isalpha():
            count += this.isupper() and (before.islower() or after.islower())
        elif before.isalpha():
            count += after.isalpha() or this in "‚„"
    return count


def _familiarity(sample: bytes, encoding: str) -> float:
    """The share of the letters that are common in the language, in words whose capitals are in the usual places."""
    words = re.findall(r"[^\x00-\x7f]+", sample.decode(encoding, errors="replace"))
    usual = "".join(word for word in words if word.islower() or word.istitle() or word.isupper())
    common = sum(letter in _COMMONEST_LETTERS[encoding] for letter in normalize("NFD", usual.lower()))
    return common / max(1, sum(map(len, words)))
