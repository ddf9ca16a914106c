"""Small files, made in memory."""

import csv
import io
import zipfile

from openpyxl import Workbook, load_workbook


def csv_of(*rows, separator=",", encoding="utf-8"):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(*rows, then=lambda sheet: None):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    then(book.active)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def edited(data, **cells):
    book = load_workbook(io.BytesIO(data))
    for name, value in cells.items():
        book.active[name] = value
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def zipped(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return saved.getvalue()
