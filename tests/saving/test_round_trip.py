"""A loaded result equals the saved one, and the committed samples stay readable."""

import dataclasses
import datetime
import decimal
import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from dateutil import tz
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss.families import FAMILIES
from saving.saved_models import SAMPLE_DIRECTORY, make_frame

pytestmark = pytest.mark.filterwarnings("ignore::iboss.IbossWarning")
FRAME = make_frame()
NEW_FRAME = FRAME.sample(50, random_state=0).assign(x=lambda f: f.x.mask(f.index % 7 == 0) / 2)


@pytest.fixture
def reload(tmp_path):
    def save_and_load(result, trusted=False):
        result.save(first := tmp_path / "first.json")
        loaded = iboss.load(first, trusted=trusted)
        loaded.save(second := tmp_path / "second.json")
        assert second.read_bytes() == first.read_bytes()
        return loaded

    return save_and_load


def assert_same_fields(actual, expected):
    assert type(actual) is type(expected)
    for field in dataclasses.fields(expected):
        left, right = getattr(actual, field.name), getattr(expected, field.name)
        if isinstance(right, iboss.Subdata | iboss.Check):
            assert_same_fields(left, right)
        elif field.name != "_schema":
            np.testing.assert_equal(left, right, field.name)
            assert not isinstance(left, np.ndarray) or not left.flags.writeable


@pytest.mark.parametrize(
    "terms",
    [
        "1",
        "1 + offset(z)",
        "x + g + t + flag",
        "0 + g + x",
        "x * g * flag",
        "0 + g:C(code) + 2:x",
        "bs(x, df=5) + cr(z, df=4, constraints='center')",
        "cc(z, df=4) + center(x) + offset(log(z))",
        "poly(x, 3) + poly(z, 2, raw=True) + standardize(code):g",
        "scale(x.astype('float32')) + scale(center(z) ** 2, center=2)",
        "C(g, contr.sum) + C(code, contr.poly) + C(flag, contr.helmert)",
        """C(g, Treatment("O'Neil")) + C(code, levels=[3, 1, 2])""",
        "C(g, contr.custom({'u': [1, 0, -1], 'v': [0, 1, -1]})) + hashed(code, levels=2)",
        "C(x > 0) + C(np.round(z)) + I(g == 'a') + x.fillna(0)",
        "C(t.dt.day_of_week) + I(t.dt.hour) + I(t > '2024-02-01') + center(t)",
        "C(t.dt.date) + np.where(x > 0, np.sqrt(z), 2**-3)",
        "C(t.dt.date, contr.SAS) + x",
        "C(t.dt.to_period('M')) + g.str.len() + I(code & 1)",
        "C(t.dt.floor('30D')) + C(t.dt.floor('12h') - t.dt.normalize())",
    ],
)
def test_loaded_formula_fit_predicts_bit_for_bit(reload, terms):
    fit = iboss.fit_full(FRAME, formula=f"y ~ {terms}")
    loaded = reload(fit)
    assert_same_fields(loaded, fit)
    assert loaded.summary() == fit.summary()
    for interval in (None, "prediction"):
        expected = fit.predict(NEW_FRAME, interval=interval)
        assert np.isfinite(expected).any()
        assert loaded.predict(NEW_FRAME, interval=interval).tobytes() == expected.tobytes()
    assert_array_equal(pickle.loads(pickle.dumps(loaded)).predict(NEW_FRAME), expected[:, 0])


@pytest.mark.parametrize(
    "zone",
    [
        "Asia/Tokyo",
        "UTC",
        datetime.timezone(datetime.timedelta(hours=-3.5)),
        tz.gettz("Asia/Dubai"),
    ],
)
def test_loaded_fit_keeps_time_zone(reload, zone):
    frame = FRAME.assign(t=FRAME.t.dt.tz_localize(zone))
    fit = iboss.fit_full(frame, formula="y ~ I(t.dt.hour) + C(t.dt.normalize())")
    new_frame = frame.assign(t=frame.t.dt.tz_convert("America/Lima"))
    assert_array_equal(reload(fit).predict(new_frame), fit.predict(frame))


@pytest.mark.parametrize(
    "labels",
    [
        [1, 2**63 + 1, 2**63 + 2],
        [0.1, np.inf, -np.inf],
        [True, False, True],
        ["inf", "1", '\N{SNOWMAN}\n"x'],
        ["Y", None, None],
        ["a", 2, 2.5],
        [datetime.date(2024, 1, day) for day in (1, 2, 3)],
        [decimal.Decimal("1.5"), decimal.Decimal(2), decimal.Decimal(3)],
        [b"a", b"b", b"\xff"],
    ],
)
def test_loaded_fit_keeps_labels_of_every_type(reload, labels):
    frame = FRAME.assign(g=pd.Categorical([labels[code - 1] for code in FRAME.code]))
    fit = iboss.fit_full(frame, "y", columns=["x", "g"])
    loaded = reload(fit)
    assert repr(loaded._schema.covariates) == repr(fit._schema.covariates)
    assert_array_equal(loaded.predict(frame), fit.predict(frame))


@pytest.mark.parametrize(
    "options",
    [
        {"y": "y", "weights": "z", "groups": ["code", "g"]},
        {"y": "y", "k": 80, "method": "optimal", "intercept": False, "offset": "z"},
        {"y": "label", "family": "binomial", "event": "no", "k": 150},
        {"y": "flag", "family": "binomial"},
        {"y": "count", "family": "poisson", "exposure": "z", "k": 100, "refine": True},
    ],
)
def test_loaded_fit_has_every_field(reload, options):
    fit = iboss.fit(FRAME.assign(copy=FRAME.x), columns=["x", "copy", "g"], seed=1, **options)
    loaded, new_frame = reload(fit), NEW_FRAME.assign(copy=NEW_FRAME.x)
    assert np.isnan(loaded.params).any()
    assert_same_fields(loaded, fit)
    assert (loaded.summary(), loaded.to_dict()) == (fit.summary(), fit.to_dict())
    assert loaded.wald_test("g").pvalue == fit.wald_test("g").pvalue
    expected = fit.predict(new_frame, interval="confidence")
    assert_array_equal(loaded.predict(new_frame, interval="confidence"), expected)


@pytest.mark.parametrize("name", FAMILIES)
def test_every_family_survives_saving(reload, name):
    fit = iboss.fit_full(FRAME.x, FRAME.flag + 1.0, family=name)
    loaded = reload(fit)
    assert_same_fields(loaded, fit)
    assert_array_equal(loaded.predict(FRAME.x), fit.predict(FRAME.x))


def test_family_parameters_survive_saving(reload, monkeypatch):
    @dataclasses.dataclass(frozen=True)
    class WithParameters(iboss.families.Poisson):
        name = "with_parameters"
        kernel_spec = FAMILIES["poisson"].kernel_spec
        power: float
        alpha: float | None = None

    monkeypatch.setattr(WithParameters, "__module__", "iboss.families")
    for family in (WithParameters(1.5), WithParameters(np.inf, 0.1)):
        fit = iboss.fit_full(FRAME.x, FRAME["count"], family=family)
        assert reload(fit)._family == family


def test_loaded_fit_with_large_arrays_or_no_residuals_has_every_field(reload):
    X = np.random.default_rng(0).normal(size=(300, 80))
    for fit in (iboss.fit_full(X, X[:, 0] ** 2), iboss.fit_full([0, 1], [1, 3])):
        assert_same_fields(reload(fit), fit)


@pytest.mark.parametrize("options", [{"formula": "y ~ g * scale(x)"}, {"y": "y", "alpha": 0.1}])
def test_loaded_lasso_has_every_field(reload, options):
    fit = iboss.fit_lasso(FRAME, k=100, seed=0, **options)
    loaded = reload(fit)
    assert_same_fields(loaded, fit)
    assert loaded.summary() == fit.summary()
    assert_array_equal(loaded.predict(NEW_FRAME), fit.predict(NEW_FRAME))


@pytest.mark.parametrize("dtype", ["float64", "float32", "int16"])
def test_loaded_sample_continues_as_the_original(reload, dtype):
    X, y = (100 * FRAME[["x", "z"]].to_numpy()).astype(dtype), FRAME.y.to_numpy()
    first = iboss.sample(X, 50, predictions=FRAME.x, exclude=[0, 1], seed=2**63 + 5)
    loaded = reload(first)
    assert_same_fields(loaded, first)
    second, expected = (
        iboss.sample(X, 90, keep=rows, exclude=[0, 1], seed=2) for rows in (loaded, first)
    )
    assert_same_fields(second, expected)
    fit = iboss.fit(X, y[second], subdata=reload(second))
    assert_array_equal(fit.cov, iboss.fit(X, y[second], subdata=second).cov)
    counts = {
        iboss.estimate_label_count(each, 1, stderr=0.8 * fit.stderr[1])
        for each in (fit, reload(fit))
    }
    assert len(counts) == 1
    with pytest.raises(iboss.DataError, match="the data changed"):
        loaded.take(X[::-1])


def test_loaded_subdata_detects_changed_file(reload, tmp_path):
    FRAME.to_csv(path := tmp_path / "data.csv", index=False)
    loaded = reload(iboss.select(path, 20, columns=["x", "z"]))
    assert loaded.take(path).num_rows == 20
    FRAME[::-1].to_csv(path, index=False)
    with pytest.raises(iboss.DataError, match="the data changed"):
        loaded.take(path)


def test_fit_without_formula_loads_without_formulaic():
    script = (
        "import sys; sys.modules['formulaic'] = None; import iboss\n"
        "print(iboss.load(sys.argv[1]).predict({'x': [0], 'z': [1], 'g': ['a']}).shape)\n"
        "iboss.load(sys.argv[2])"
    )
    paths = [SAMPLE_DIRECTORY / f"{name}-v1.json" for name in ("fit", "fit-formula")]
    result = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True)
    assert result.stdout.strip() == "(1,)"
    assert "MissingExtraError: loading a fit with a formula needs formulaic" in result.stderr


def test_failed_save_leaves_existing_file(tmp_path):
    class CustomFamily(iboss.families.Gaussian):
        pass

    (path := tmp_path / "model.json").write_text("old")
    with pytest.raises(iboss.ArgumentError, match="cannot save an instance of CustomFamily"):
        iboss.fit_full(FRAME.x, FRAME.y, family=CustomFamily()).save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    with pytest.raises(FileNotFoundError, match=r"cannot write .*model\.json"):
        iboss.select(FRAME.x, 4).save(tmp_path / "absent" / "model.json")


def test_reformatted_json_loads(tmp_path):
    document = json.loads((SAMPLE_DIRECTORY / "fit-formula-v1.json").read_text())
    (path := tmp_path / "model.json").write_text(json.dumps(document, indent=2, sort_keys=True))
    expected = iboss.load(SAMPLE_DIRECTORY / "fit-formula-v1.json").predict(NEW_FRAME)
    assert_array_equal(iboss.load(path).predict(NEW_FRAME), expected)


@pytest.mark.parametrize("path", sorted(SAMPLE_DIRECTORY.glob("*.json")), ids=lambda x: x.stem)
def test_committed_sample_loads_and_gives_recorded_results(path):
    frame, loaded = pd.read_csv(SAMPLE_DIRECTORY / "data.csv", parse_dates=["t"]), iboss.load(path)
    if isinstance(loaded, iboss.Subdata):
        expected = iboss.load(path.with_name(path.name.replace("subdata", "fit-sample")))
        fit = iboss.fit(frame, "y", columns=["x", "z", "g"], subdata=loaded)
        assert_allclose(fit.params, expected.params, 1e-10)
    else:
        assert_allclose(loaded.predict(frame[:10]), np.loadtxt(path.with_suffix(".txt")), 1e-12)
        assert loaded.names[-1] in loaded.summary()
