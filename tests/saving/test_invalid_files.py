"""Damaged, inconsistent, later and untrusted files."""

import copy
import json
import pickle
import shutil

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import iboss
from iboss.schema.formula_safety import find_unsafe_part
from saving.saved_models import SAMPLE_DIRECTORY, make_frame, rewrite_content

FRAME = make_frame()


@pytest.fixture
def copy_sample(tmp_path):
    return lambda name: (
        shutil.copy(SAMPLE_DIRECTORY / f"{name}-v1.json", tmp_path)
        and (tmp_path / f"{name}-v1.json")
    )


def test_truncated_or_altered_file_raises_or_is_equivalent(copy_sample):
    path = copy_sample("fit")
    data, expected = path.read_bytes().strip(), iboss.load(path).to_dict()
    rng = np.random.default_rng(0)
    for offset in [*range(60), *rng.integers(len(data), size=200)]:
        path.write_bytes(data[:offset])
        with pytest.raises(iboss.DataError, match="damaged"):
            iboss.load(path)
        path.write_bytes(data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :])
        try:
            actual = iboss.load(path).to_dict()
        except iboss.DataError:
            continue
        assert actual == expected  # the 17th digit of a number may not matter


@pytest.mark.parametrize(
    "data",
    [b"[]", b"{}", b"x,y\n1,2\n", pickle.dumps({}), b'{"a":' * 200_000, b'{"\xff": NaN}'],
    ids=range(6),
)
def test_other_file_raises(tmp_path, data):
    (path := tmp_path / "other").write_bytes(data)
    with pytest.raises(iboss.DataError, match=r"other' is damaged"):
        iboss.load(path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "version 2.*upgrade iboss"),
        ({"version": "1"}, "its version is '1'"),
        ({"format": "iboss.Forest"}, "this release cannot read"),
        ({"format": "iboss.LassoFit"}, "not a valid iboss.LassoFit"),
    ],
)
def test_other_version_or_format_raises(copy_sample, changes, message):
    path = copy_sample("fit")
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    with pytest.raises(iboss.DataError, match=message):
        iboss.load(path)


@pytest.mark.parametrize(
    ("edit_content", "message"),
    [
        (lambda x: x.update(link="probit"), "unknown field 'link'; a later release"),
        (lambda x: x["family_spec"].update(type="beta"), "in family_spec, 'beta' is not one of"),
        (lambda x: x["family_spec"].update(type="poisson"), "family and family_spec differ"),
        (lambda x: x.pop("cov"), "in cov, the field is missing"),
        (lambda x: x["params"]["values"].pop(), r"in params, an array of shape \[5\] has 4"),
        (lambda x: x.update(params=x["center"]), r"params has shape \(4,\)"),
        (lambda x: x["schema"]["covariates"]["columns"].reverse(), "names are not those"),
        (lambda x: x["subdata"]["indices"]["values"].reverse(), "must be ascending"),
        (lambda x: x["subdata"].update(n_rows="400"), "in subdata.n_rows, expected int"),
    ],
)
def test_inconsistent_content_raises(copy_sample, edit_content, message):
    rewrite_content(path := copy_sample("fit"), edit_content)
    with pytest.raises(iboss.DataError, match=message):
        iboss.load(path)


def _iter_locations(node, keys=()):
    items = node.items() if isinstance(node, dict) else enumerate(node[:3])
    for key, value in items:
        yield (*keys, key)
        if isinstance(value, dict | list):
            yield from _iter_locations(value, (*keys, key))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["fit-formula", "fit-sample", "lasso"])
def test_replaced_value_raises_only_package_errors(copy_sample, name):
    path = copy_sample(name)
    data, rng = path.read_text(), np.random.default_rng(0)
    for *keys, last_key in _iter_locations(json.loads(data)["content"]):
        value = [None, -1, "a", [], {}, [[]], 10**400][rng.integers(7)]

        def replace_value(node, keys=keys, last_key=last_key, value=value):
            for key in keys:
                node = node[key]
            node[last_key] = copy.deepcopy(value)

        path.write_text(data)
        rewrite_content(path, replace_value)
        try:
            loaded = iboss.load(path)
            assert loaded.predict(FRAME[:5]).shape == (5,)
        except iboss.DataError, iboss.ArgumentError:
            continue
        assert loaded.summary()


@pytest.mark.parametrize("field", ["transforms", "factors"])
def test_formula_without_its_state_does_not_learn_from_new_data(tmp_path, field):
    iboss.fit_full(FRAME, formula="y ~ center(x):g").save(path := tmp_path / "model.json")

    def remove_state(content):
        for _, state in content["schema"]["covariates"][field]:
            state.clear() if field == "transforms" else state.update(categories=None, baseline=None)

    rewrite_content(path, remove_state)
    with pytest.raises(iboss.DataError, match="lacks the state"):
        iboss.load(path).predict(FRAME)


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ x.apply(lambda v: v * v)",
        "y ~ x + offset(np.sinc(z))",
        "np.sinc(y) ~ x",
    ],
)
def test_unlisted_formula_needs_trusted(tmp_path, formula):
    fit = iboss.fit_full(FRAME, formula=formula)
    fit.save(path := tmp_path / "model.json")
    with pytest.raises(iboss.DataError, match=r"'(x.apply|np.sinc)' is not in the list.*trusted"):
        iboss.load(path)
    assert_array_equal(iboss.load(path, trusted=True).predict(FRAME), fit.predict(FRAME))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("factors", {"method": "python"}),
        ("transforms", []),
        ("computed_factors", "C(g)"),
        ("dropped_levels", []),
    ],
)
def test_every_stored_expression_is_checked(copy_sample, tmp_path, field, value):
    path, marker = copy_sample("fit-formula"), tmp_path / "marker"
    pair = [f"open({str(marker)!r}, 'w')", value]
    rewrite_content(path, lambda x: x["schema"]["covariates"].setdefault(field, []).append(pair))
    with pytest.raises(iboss.DataError, match="trusted=True"):
        iboss.load(path)
    assert not marker.exists()


@pytest.mark.parametrize(
    "code",
    [
        *("__import__('os')", "eval('1')", "x.__class__", "np", "I(np).load", "np.load('a')"),
        *("x.to_csv('a')", "x.apply('abs')", "x.pipe(abs)", "'{0}'.format(x)", "f'{x}'", "Q('x')"),
        *("[v for v in x]", "(v := x)", "lambda: 1", "log(*x)", "log(**x)", "{**x}", "[log][0](x)"),
        *("center(x, _state={})", "np.log(x, x)", "np.log(x, out=x)", "x.fillna(0, inplace=True)"),
        *("""center(x == 'a"')""", r"center(x == 'a\\')", "x == '`a`'", "9**9**9", "x +", "x\0"),
        pytest.param("-" * 100_000 + "x", id="nested"),
    ],
)
def test_find_unsafe_part_rejects_unlisted_code(code):
    assert find_unsafe_part(code, ["x"]) is not None


def test_load_and_save_validate_arguments():
    with pytest.raises(iboss.ArgumentTypeError, match="path must be"):
        iboss.load(3)
    with pytest.raises(iboss.ArgumentTypeError, match="path must be"):
        iboss.select([1, 2, 3], 2).save(None)
    with pytest.raises(iboss.ArgumentError, match="trusted"):
        iboss.load(SAMPLE_DIRECTORY / "fit-v1.json", trusted="no")
