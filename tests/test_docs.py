"""Execute the code in the README, the manual and the tutorials.

With IBOSS_UPDATE_FIGURES=1, the tutorials' figures replace those in docs/figures.
"""

import os
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from iboss.cli import main
from reference.trips import make_trips

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIALS = sorted((ROOT / "docs" / "tutorials").glob("*.md"))


def run_code_blocks(page):
    """Run the Python blocks, and the `iboss` commands of the shell blocks, in page order."""
    text, namespace = page.read_text("utf-8"), {}
    for language, code in re.findall(r"^```(python|sh)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
            continue
        for line in re.findall(r"^iboss (.*)", code, re.MULTILINE):
            result = CliRunner().invoke(main, shlex.split(line, comments=True))
            assert result.exit_code == 0, (line, result.output)


@pytest.fixture
def trip_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = make_trips(20_000).assign(tipped=lambda table: table.fare % 1 < table.minutes / 60)
    frame.to_parquet("trips.parquet")
    frame.to_csv("trips.csv.gz", index=False)
    (tmp_path / "trips").mkdir()
    frame[:9000].to_parquet("trips/1.parquet")
    frame[9000:].to_parquet("trips/2.parquet")


@pytest.mark.usefixtures("trip_files")
@pytest.mark.filterwarnings("ignore::iboss.MisfitWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_code_runs(page):
    run_code_blocks(page)


@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.name)
def test_tutorial_runs_in_empty_directory_and_draws_its_figures(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_code_blocks(page)
    figure_paths = re.findall(r"!\[.*?\]\((.*?)\)", page.read_text("utf-8"))
    assert figure_paths
    for path in map(Path, figure_paths):
        assert (tmp_path / path.name).exists(), path
        if os.environ.get("IBOSS_UPDATE_FIGURES") == "1":
            (tmp_path / path.name).copy(page.parent / path)


@pytest.mark.parametrize("page", PAGES + TUTORIALS, ids=lambda page: page.name)
def test_page_links_resolve(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
