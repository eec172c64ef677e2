"""Compare with the rows selected by the R packages, and with R's lm on those rows."""

import json
from pathlib import Path

import numpy as np
import pytest

import iboss
from reference import golden

GOLDEN_FILES = sorted((Path(__file__).parents[1] / "golden").glob("*.json"))


@pytest.mark.parametrize("path", GOLDEN_FILES, ids=lambda path: path.stem)
def test_rows_and_fit_match_r_packages(path, simd_level):
    case = json.loads(path.read_text())
    X, y = golden.make_dataset(**case["recipe"])
    fit = iboss.fit(X, y, case["k"], method=case["method"], check=False, cov_type="nonrobust")
    assert fit.subdata.indices.tolist() == case["indices"]
    np.testing.assert_allclose(fit.coef, case["params"][1:], rtol=1e-10)
    np.testing.assert_allclose(fit.stderr[1:], case["stderr"][1:], rtol=1e-10)
    assert fit.sigma == pytest.approx(case["sigma"], rel=1e-10)
    if "adjusted_intercept" in case:
        assert fit.intercept == pytest.approx(case["adjusted_intercept"], rel=1e-9)

    subdata_fit = iboss.fit(X, y[fit.subdata], subdata=fit.subdata, cov_type="nonrobust")
    np.testing.assert_allclose(subdata_fit.params, case["params"], rtol=1e-10)
    np.testing.assert_allclose(subdata_fit.stderr, case["stderr"], rtol=1e-10)
