import shlex

import pytest
from click.testing import CliRunner

from iboss.cli import main


@pytest.fixture
def run_command(tmp_path, monkeypatch):
    """Return a function that runs a command line in a temporary directory."""
    monkeypatch.chdir(tmp_path)

    def run(line, exit_code=0):
        result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    return run
