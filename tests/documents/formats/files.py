import io
import zipfile

from kb.documents import parsing


def read(name, data):
    return parsing.parse(name, io.BytesIO(data.encode() if isinstance(data, str) else data))


def text_of(name, data):
    """Without the rules under headers and the blank lines, which would fill the expected values."""
    return [line for line in read(name, data).text.split("\n") if line and not line.startswith("| ---")]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def edited(data, name, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as target:
        for part in source.namelist():
            target.writestr(part, change(source.read(part)) if part == name else source.read(part))
    return file.getvalue()
