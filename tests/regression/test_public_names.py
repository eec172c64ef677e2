"""Every name that the manual of version 0.2.0 shows still exists."""

import dataclasses
import inspect
import pkgutil

import pytest
from click.testing import CliRunner

import iboss
from iboss.cli import main
from regression.cases import METHOD_NAMES

COMMON = "columns formula intercept missing threads progress"
PARAMETERS = {
    "select": f"data k method y family coef by keep seed {COMMON}",
    "fit": f"data y k method family subdata refine check by seed {COMMON}",
    "fit_full": f"data y family blocks {COMMON}",
    "fit_lasso": f"data y k method screen alpha cv by seed {COMMON}",
    "efficiency": f"data rows y {COMMON}",
    "compare": f"data y k methods family repeats seed {COMMON}",
    "build_info": "",
    "Files": "paths sep decimal encoding skip_rows skip_footer header na_values batch_rows",
    "methods.IBOSS": "ties exclude pilot delta",
    "methods.TraceIBOSS": "standardize pilot",
    "methods.OSS": "",
    "methods.Exchange": "rule candidates passes start",
    "methods.TopLeverage": "",
    "methods.Optimal": "criterion tolerance pilot",
    "methods.DirectionalDerivative": "pilot",
    "methods.Uniform": "",
    "methods.Leverage": "shrinkage pilot",
    "methods.OSMAC": "criterion pilot",
    "methods.Hybrid": "",
    "datasets.covariates": "design n p seed",
    "datasets.linear": "design n p sigma seed",
    "datasets.logistic": "design n p intercept slope seed",
    "datasets.poisson": "design n p intercept slope seed",
    "plot.rows": "ax",
    "plot.coefficients": "ax",
    "plot.residuals": "ax",
    "plot.error_by_k": "ax",
    "plot.lasso_path": "ax",
    "sklearn.SubdataRegressor": "k method random_state",
    "sklearn.SubdataClassifier": "k method random_state",
    "sklearn.SubdataLasso": "k method random_state",
    "sklearn.OnSubdata": "estimator k method random_state",
}
ATTRIBUTES = {
    "Subdata": "indices weights method seed n_rows n_dropped certificate unused take",
    "Fit": "params cov names family sigma df n_used n_dropped subdata passes notes check converged"
    " event unused coef intercept stderr tvalues pvalues conf_int predict summary to_dict",
    "LassoFit": "coef intercept alpha names alphas coef_path cv_error cv_stderr subdata notes"
    " predict summary",
    "Check": "excess off full_params distances ok verdict to_dict",
    "Efficiency": "log_det generalized_variance d a certified",
    "Comparison": "rows columns seed notes to_frame",
    "datasets": "DESIGNS",
}
SUBCLASSES = {
    ValueError: "ArgumentError DataError TooLargeError RankError SeparationError",
    Exception: "ArgumentTypeError ConvergenceError MissingExtraError",
    iboss.IbossWarning: "CollinearityWarning ConvergenceWarning MisfitWarning MissingValueWarning"
    " SpellingWarning",
}
FILE_FLAGS = "--sep --decimal --encoding --skip-rows --skip-footer --no-header --na-values"
MODEL_FLAGS = f"-k --response --columns --formula --family {FILE_FLAGS}"
FLAGS = {
    "select": f"-o --method --all-columns --indices --keep {MODEL_FLAGS}",
    "fit": f"--method --json --refine --subdata {MODEL_FLAGS}",
    "compare": f"--plot {MODEL_FLAGS}",
    "demo": "-n",
}


def resolve_public_name(name):
    return pkgutil.resolve_name(f"iboss:{name}")


@pytest.mark.parametrize("name", PARAMETERS)
def test_callable_has_documented_parameters(name):
    signature = inspect.signature(resolve_public_name(name))
    assert set(PARAMETERS[name].split()) <= set(signature.parameters)


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_object_has_documented_attributes(name):
    owner = resolve_public_name(name)
    fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
    assert set(ATTRIBUTES[name].split()) <= {*dir(owner), *(field.name for field in fields)}


@pytest.mark.parametrize("base_class", SUBCLASSES)
def test_exceptions_derive_from_documented_base_class(base_class):
    for name in SUBCLASSES[base_class].split():
        assert issubclass(resolve_public_name(name), base_class), name


def test_registry_has_documented_method_names():
    assert set(METHOD_NAMES) <= set(iboss.methods.METHODS)


@pytest.mark.parametrize("command", FLAGS)
def test_command_help_lists_documented_flags(command):
    output = CliRunner().invoke(main, [command, "--help"]).output
    assert set(FLAGS[command].split()) <= set(output.replace(",", " ").split())
