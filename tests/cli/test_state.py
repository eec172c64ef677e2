import itertools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import iboss
from iboss.api.incremental import load_selector
from iboss.cli import main

OPTIONS = "-k 8 --response fare --columns km"
STATE_OPTIONS = f"{OPTIONS} --state state.iboss"


def write_day(path, seed):
    rng, path = np.random.default_rng(seed), Path(path)
    path.parent.mkdir(exist_ok=True, parents=True)
    notes = rng.choice(["=A1", "NA", "007", "a;b", ""], 200)
    frame = pd.DataFrame({"km": rng.random(200), "note": notes, "fare": rng.random(200)})
    if path.suffix == ".parquet":
        frame.to_parquet(path)
    else:
        frame.to_csv(path, sep=";", decimal=",", float_format="%.5f", index=False)


def count_rows():
    return load_selector("state.iboss").n_rows


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_state_output_equals_plain_select_after_files_are_deleted(run_command, suffix):
    for day in range(3):
        write_day(f"all/{day}.{suffix}", day)
    for output in ("csv", "parquet"):
        run_command(f"select all {OPTIONS} -o expected.{output}")
    indices = run_command(f"select all {OPTIONS} --indices").stdout
    for day in range(3):
        Path(f"all/{day}.{suffix}").replace(f"today.{suffix}")
        run_command(f"select today.{suffix} {STATE_OPTIONS} -o actual.csv")
    assert Path("actual.csv").read_text() == Path("expected.csv").read_text()
    run_command(f"select today.{suffix} {STATE_OPTIONS} -o actual.parquet")
    assert pq.read_table("actual.parquet").equals(pq.read_table("expected.parquet"))
    assert run_command(f"select today.{suffix} {STATE_OPTIONS} --indices").stdout == indices


def test_state_counts_each_file_once(run_command):
    write_day("days/a.csv", 0)
    run_command(f"select days/a.csv {STATE_OPTIONS}")
    Path("days/a.csv").rename("days/b.csv")
    write_day("days/c.csv", 1)
    assert "already counted" in run_command(f"select 'days/*.csv' {STATE_OPTIONS}").stderr
    assert count_rows() == 400


def test_state_counts_equal_files_of_different_partitions(run_command):
    for day in (1, 2):
        write_day(f"lake/day={day}/part.csv", 0)
        output = run_command(f"select lake {STATE_OPTIONS}").stdout
    assert output == run_command(f"select lake {OPTIONS}").stdout


def test_state_refuses_appended_or_edited_file(run_command):
    write_day("log.csv", 0)
    write_day("day.parquet", 1)
    run_command(f"select log.csv {STATE_OPTIONS}")
    run_command(f"select day.parquet {STATE_OPTIONS}")
    with Path("log.csv").open("a") as stream:
        stream.write("0,5;x;0,5\n")
    shutil.copy("log.csv", "rotated.csv")
    for name in ("log.csv", "rotated.csv"):
        assert "appended to" in run_command(f"select {name} {STATE_OPTIONS}", 1).stderr
    pd.read_parquet("day.parquet")[1:].to_parquet("day.parquet", index=False)
    assert "has changed" in run_command(f"select day.parquet {STATE_OPTIONS}", 1).stderr
    assert count_rows() == 400


@pytest.mark.parametrize(
    "option",
    ["-k 9", "--method uniform", "--seed 3", "--na-values 0", "--by note", "--family poisson"],
)
def test_state_refuses_changed_or_unsupported_option(run_command, option):
    write_day("a.csv", 0)
    run_command(f"select a.csv {STATE_OPTIONS}")
    result = run_command(f"select a.csv {STATE_OPTIONS} {option}", 2)
    assert option.split()[0] in result.stderr.splitlines()[-1]


# Stops itself before the given number of writes, syncs and renames have completed.
STOPPING_SCRIPT = """
import os, signal, sys, zipfile
from iboss.cli import main
remaining = int(sys.argv.pop(1))
def wrap_function(function):
    def call_function(*args, **options):
        global remaining
        if (remaining := remaining - 1) == 0:
            os.kill(os.getpid(), signal.SIGSTOP)
        return function(*args, **options)
    return call_function
os.fsync, os.replace = wrap_function(os.fsync), wrap_function(os.replace)
zipfile.ZipFile._write_end_record = wrap_function(zipfile.ZipFile._write_end_record)
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_state_refuses_second_writer_and_survives_kill_at_each_write(run_command):
    write_day("a.parquet", 0)
    write_day("b.parquet", 1)
    expected = run_command(f"select a.parquet b.parquet {OPTIONS}").stdout
    line, counts = f"select b.parquet {STATE_OPTIONS} -o out.csv", set()
    for step in itertools.count(1):
        Path("state.iboss").unlink(missing_ok=True)
        run_command(f"select a.parquet {STATE_OPTIONS}")
        with subprocess.Popen(
            [sys.executable, "-c", STOPPING_SCRIPT, str(step), *line.split()]
        ) as process:
            try:
                if not os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1]):
                    break
                assert "another process" in run_command(line, 1).stderr
            finally:
                process.send_signal(signal.SIGKILL)
        counts.add(count_rows())
        run_command(line)
        assert (count_rows(), Path("out.csv").read_text()) == (400, expected)
    assert counts == {200, 400}


@pytest.mark.parametrize("is_target_empty", [False, True])
def test_merged_state_skips_files_of_both_selectors(run_command, is_target_empty):
    for day in range(3):
        write_day(f"days/{day}.csv", day)
    for day in range(2):
        run_command(f"select days/{day}.csv {OPTIONS} --state {day}.iboss")
    selector = iboss.load("0.iboss")
    if is_target_empty:
        selector = iboss.IncrementalSelector(8, y="fare", columns=["km"]).merge(selector)
    selector.merge(iboss.load("1.iboss")).save("state.iboss")
    output = run_command(f"select days {STATE_OPTIONS}").stdout
    assert count_rows() == 600
    assert output == run_command(f"select days {OPTIONS}").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("copy.csv", r"copy\.csv.*count twice"), ("b.csv --na-values x", "na_values")],
)
def test_merge_refuses_shared_file_or_other_reader_options(run_command, arguments, message):
    for name, seed in (("a.csv", 0), ("copy.csv", 0), ("b.csv", 1)):
        write_day(name, seed)
    run_command(f"select a.csv {STATE_OPTIONS}")
    run_command(f"select {arguments} {OPTIONS} --state other.iboss")
    selector = iboss.load("state.iboss")
    with pytest.raises(iboss.ArgumentError, match=message):
        selector.merge(iboss.load("other.iboss"))
    assert selector.n_rows == 200


def test_merged_state_writes_decimal_mark_of_first_selector(run_command):
    write_day("a.csv", 0)
    Path("b.csv").write_text("km,note,fare\n7.5,x,1.5\n")
    run_command(f"select a.csv {STATE_OPTIONS}")
    run_command(f"select b.csv {OPTIONS} --state other.iboss")
    iboss.load("state.iboss").merge(iboss.load("other.iboss")).save("state.iboss")
    assert run_command(f"select a.csv {STATE_OPTIONS}").stdout.endswith("7,5;x;1,5\n")


def test_state_refuses_standard_input(tmp_path):
    arguments = ["select", "-", *OPTIONS.split(), "--state", str(tmp_path / "state.iboss")]
    result = CliRunner().invoke(main, arguments, input="km,fare\n1,2\n")
    assert result.exit_code == 2
    assert "standard input ('-') cannot be used with --state" in result.stderr
    assert not list(tmp_path.iterdir())
