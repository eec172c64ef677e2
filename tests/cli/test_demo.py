from click.testing import CliRunner

from iboss.cli import main


def test_demo_reports_lower_error_for_iboss_than_uniform():
    result = CliRunner().invoke(main, ["demo", "-n", "50000", "-p", "10"])
    assert result.exit_code == 0
    errors = {line.split()[0]: float(line.split()[-3]) for line in result.stdout.splitlines()[3:7]}
    assert errors["full"] < errors["iboss"] < errors["uniform"]


def test_demo_reports_lower_loss_for_sample_than_iboss_on_curved_response():
    result = CliRunner().invoke(main, ["demo", "-n", "50000", "-p", "10"])
    sample_line, _, iboss_line = result.stdout.splitlines()[-5:-2]
    losses = [float(line.split()[-4].rstrip("%")) for line in (sample_line, iboss_line)]
    assert 5 * losses[0] < losses[1]
