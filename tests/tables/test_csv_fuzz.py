"""The text reader gives the rows that the `csv` module gives, at any block size, or an error."""

import csv
import io
import os
import random

import numpy as np
import pytest

import iboss
from iboss.tables.csv import CsvReader

# Set IBOSS_FUZZ_FILES for a longer run.
FILE_COUNT = int(os.environ.get("IBOSS_FUZZ_FILES", "100"))
FRAGMENTS = [
    "a",
    "b c",
    "é",
    "7",
    " ",
    ",",
    ";",
    "\t",
    '"',
    '""',
    "\n",
    "\r\n",
    "\r",
    "\ufeff",
    "NA",
]


def make_text(rng, separator):
    """Return a valid file, whose rows have an index in a random column."""
    width, line_end = rng.randint(2, 4), rng.choice(["\n", "\r\n", "\r"])
    index_column, quoting = rng.randrange(width), rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    lines = []
    for row in range(rng.randint(3, 40)):
        cells = ["".join(rng.choices(FRAGMENTS, k=rng.randint(0, 3))) for _ in range(width)]
        cells[index_column] = str(row)
        csv.writer(line := io.StringIO(), delimiter=separator, quoting=quoting).writerow(cells)
        lines.append(line.getvalue().removesuffix("\r\n") + line_end * rng.choice([1, 1, 1, 2]))
    body = "".join(lines)
    header = separator.join(f"c{index}" for index in range(width)) + line_end
    return header, body if rng.random() < 0.5 else body.removesuffix(line_end)


def corrupt_text(rng, text):
    for _ in range(rng.randint(1, 3)):
        index = rng.randrange(len(text))
        text = (
            text[:index]
            + rng.choice(['"', '"', "", *FRAGMENTS])
            + text[index + rng.randint(0, 1) :]
        )
    return text


def parse_with_csv_module(header, body, separator):
    """Return the data rows, without blank lines."""
    names, *rows = csv.reader(io.StringIO(header + body, newline=""), delimiter=separator)
    return [row for row in rows if len(row) == len(names) or "".join(row).strip(" \t")]


def parse_with_reader(path, thread_count, **options):
    """Return the data rows, or None after an error."""
    try:
        reader = CsvReader(path, iboss.Files(path, **options), thread_count)
        table = reader.take_raw_rows(np.arange(reader.count_rows()))
    except iboss.DataError:
        return None
    return [list(row.values()) for row in table.to_pylist()]


@pytest.mark.parametrize("is_corrupt", [False, True])
def test_reader_matches_csv_module_at_any_block_size(is_corrupt, tmp_path):
    path, error_count = tmp_path / "a.csv", 0
    for seed in range(FILE_COUNT):
        rng = random.Random(seed)
        separator, encoding = rng.choice(",;\t"), rng.choice(["utf-8", "utf-8-sig", "utf-16"])
        header, body = make_text(rng, separator)
        body = corrupt_text(rng, body) if is_corrupt else body
        path.write_bytes((header + body).encode(encoding))
        expected = parse_with_csv_module(header, body, separator)
        options = {"sep": separator, "header": True, "skip_rows": 0, "encoding": encoding}
        results = [
            parse_with_reader(path, rng.randint(1, 2), batch_rows=batch_rows, **options)
            for batch_rows in (None, 1, rng.randint(2, 9))
        ]
        assert results in ([expected] * 3, [None] * 3), (seed, header + body)
        error_count += results[0] is None
    assert 0 < error_count < FILE_COUNT if is_corrupt else error_count == 0


def test_detected_dialect_never_loses_rows(tmp_path):
    path, read_count = tmp_path / "a.csv", 0
    for seed in range(FILE_COUNT):
        rng = random.Random(seed)
        header, body = make_text(rng, separator := rng.choice(",;\t"))
        body = corrupt_text(rng, body) if seed % 2 else body
        path.write_bytes((header + body).encode())
        rows = parse_with_reader(path, 1, batch_rows=rng.randint(1, 9))
        assert rows in (None, parse_with_csv_module(header, body, separator)), (seed, header + body)
        read_count += rows is not None
    assert read_count >= FILE_COUNT / 2
