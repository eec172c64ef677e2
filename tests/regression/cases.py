"""The recorded cases. Each maps `Inputs` to a result, through the public API only."""

import functools
import itertools
import os
from pathlib import Path

import numpy as np
import pandas as pd

import iboss
from iboss import methods
from regression.inputs import COVARIATES, FAMILIES, ROW_COUNT, TABLE_SOURCES, make_arrays

K = 300
SEED = 7
METHOD_NAMES = (
    *("iboss", "iboss-union", "iboss-t", "oss", "alg1", "valg1", "top-leverage", "optimal"),
    *("directional", "uniform", "leverage", "osmac", "osmac-mmse", "hybrid"),
)
DATA_DIRECTORY = Path(os.environ.get("IBOSS_DATA", Path(__file__).parents[3] / "shared" / "data"))

CASES = {}


def call_fit(data, y=None, **options):
    if "subdata" not in options:
        options = {"k": K, "seed": SEED} | options
    return iboss.fit(data, y, threads=1, **options)


def call_fit_full(data, y=None, **options):
    return iboss.fit_full(data, y, threads=1, **options)


def call_fit_lasso(data, y=None, **options):
    return iboss.fit_lasso(data, y, threads=1, **{"k": K, "seed": SEED} | options)


def call_select(data, y=None, **options):
    return iboss.select(data, y=y, threads=1, **{"k": K, "seed": SEED} | options)


def call_efficiency(data, y=None, **options):
    return iboss.efficiency(data, y=y, threads=1, **options)


def call_fit_on_subdata(data, y, form, family):
    """Fit with `subdata=` and `y` in the given form."""
    subdata = call_select(data, y, method="osmac" if "weighted" in form else "iboss", family=family)
    if form == "chosen-labels" or form == "weighted-chosen-labels":
        y = y[subdata.indices]
    elif form == "missing-labels":
        y = np.where(np.isin(np.arange(len(y)), subdata.indices), y, np.nan)
    elif form == "indices":
        subdata = subdata.indices
    elif form == "unsorted-list":
        y = pd.Series(y).iloc[subdata.indices[::-1]]
        subdata = y.index.tolist()
    elif form == "mask":
        subdata = np.isin(np.arange(len(y)), subdata.indices)
    return call_fit(data, y, subdata=subdata, family=family)


def add_case(name, run):
    assert name not in CASES, f"duplicate case {name!r}"
    CASES[name] = run


def add_array_case(name, call, response="gaussian", source="array", **options):
    """Add a call on X and y. With `response=None`, y is not passed."""

    def run(inputs):
        x, y = inputs.get_arrays(source, response or "gaussian")
        return call(x, y if response else None, **options)

    add_case(f"{source}/{name}", run)


def add_table_case(name, call, source, y=None, **options):
    if "formula" not in options:
        options = {"columns": COVARIATES} | options
    add_case(f"{source}/{name}", lambda inputs: call(inputs.get_table(source), y, **options))


def add_method_cases():
    """Every method with every family on an array, and with one family on each other source."""
    for method, family in itertools.product(METHOD_NAMES, FAMILIES):
        add_array_case(f"fit/{method}/{family}", call_fit, family, method=method, family=family)
    for method_index, method in enumerate(METHOD_NAMES):
        response = "gaussian" if method in ("osmac", "osmac-mmse", "hybrid") else None
        add_array_case(f"select/{method}", call_select, response, method=method)
        add_table_case(f"select/{method}", call_select, "csv", response, method=method)
        for offset, source in enumerate(("pandas", "parquet", "csv", "dask-array")):
            family = FAMILIES[(method_index + offset) % len(FAMILIES)]
            name, options = f"fit/{method}/{family}", {"method": method, "family": family}
            if source in TABLE_SOURCES:
                add_table_case(name, call_fit, source, family, **options)
            else:
                add_array_case(name, call_fit, family, source, **options)
    for method, family in zip(("iboss", "hybrid", "optimal"), FAMILIES, strict=True):
        name, options = f"fit/{method}/{family}", {"method": method, "family": family}
        for source in ("polars", "arrow", "dask-frame"):
            add_table_case(name, call_fit, source, family, **options)
        for source in ("float32-fortran", "masked", "npy"):
            add_array_case(name, call_fit, family, source, **options)


def add_method_option_cases():
    variants = {
        "iboss-pilot-delta": (methods.IBOSS(pilot=120, delta=0.7), "binomial"),
        "iboss-t-unstandardized": (methods.TraceIBOSS(standardize=False), "gaussian"),
        "exchange-from-iboss": (methods.Exchange("best", 10, 2, "iboss"), "gaussian"),
        "optimal-A": (methods.Optimal("A"), "gaussian"),
        "optimal-I": (methods.Optimal("I"), "binomial"),
        "leverage-shrinkage": (methods.Leverage(shrinkage=0.3), "poisson"),
        "osmac-pilot": (methods.OSMAC("mmse", pilot=100), "binomial"),
    }
    for name, (method, family) in variants.items():
        add_array_case(f"fit/{name}", call_fit, family, method=method, family=family)
    kept_rows, strata = np.arange(5, ROW_COUNT, 100), np.arange(ROW_COUNT) % 7 // 3
    for method in METHOD_NAMES:
        add_array_case(f"by/{method}", call_fit, method=method, by=strata)
        if method not in ("oss", "alg1", "valg1"):
            add_array_case(f"keep/{method}", call_select, method=method, keep=kept_rows)
    for method, family in itertools.product(
        ("iboss", "iboss-t", "optimal", "directional", "leverage"), FAMILIES[1:]
    ):
        options = {"method": method, "family": family, "coef": [0.3, 0.5, 0.3, -0.2, -0.5]}
        add_array_case(f"coef/{method}/{family}", call_select, None, **options)
    for method, source in itertools.product(("iboss", "optimal", "hybrid"), ("pandas", "csv")):
        options = {"method": method, "family": "binomial", "by": ["zone", "shift"], "k": 600}
        add_table_case(f"by/{method}", call_fit, source, "binomial", **options)
        options = {"method": method, "keep": kept_rows[:20]}
        add_table_case(
            f"keep/{method}", call_select, source, "load", columns=["minutes"], **options
        )
    add_table_case("by/hybrid", call_fit, "dask-frame", "gaussian", by="shift")
    add_array_case("by-keep/optimal", call_select, method="optimal", by=strata, keep=kept_rows)


def add_fit_cases():
    for family in FAMILIES:
        variants = {
            "refine": (call_fit, {"refine": True}),
            "refine-iboss": (call_fit, {"refine": True, "method": "iboss"}),
            "no-check": (call_fit, {"check": False}),
            "no-check-iboss": (call_fit, {"check": False, "method": "iboss"}),
            "no-intercept": (call_fit, {"intercept": False}),
            "no-intercept-optimal": (call_fit, {"intercept": False, "method": "optimal"}),
            "k-above-row-count": (call_fit, {"k": 2 * ROW_COUNT}),
            "full": (call_fit_full, {}),
            "full-no-intercept": (call_fit_full, {"intercept": False}),
            "blocks": (call_fit_full, {"blocks": 4}),
        }
        for name, (call, options) in variants.items():
            add_array_case(f"{name}/{family}", call, family, family=family, **options)
        for name, source in itertools.product(("refine", "full", "blocks"), ("pandas", "parquet")):
            call, options = variants[name]
            add_table_case(f"{name}/{family}", call, source, family, family=family, **options)
        for name in ("refine", "full", "blocks"):
            call, options = variants[name]
            add_array_case(f"{name}/{family}", call, family, "dask-array", family=family, **options)
        # Above 32 columns, refinement uses L-BFGS.
        add_case(
            f"array/refine-wide/{family}",
            lambda _, family=family: call_fit(
                *make_arrays(family, 36, 20_000), k=1500, family=family, refine=True
            ),
        )
    for form, family in itertools.product(
        (
            *("all-labels", "chosen-labels", "missing-labels", "indices", "unsorted-list", "mask"),
            *("weighted", "weighted-chosen-labels"),
        ),
        FAMILIES[:2],
    ):
        name = f"subdata/{form}/{family}"
        add_array_case(name, call_fit_on_subdata, family, form=form, family=family)
    for source in ("pandas", "parquet", "csv"):
        options = {"subdata": np.arange(0, ROW_COUNT, 17), "columns": ["minutes", "shift"]}
        add_table_case("subdata", call_fit, source, "load", **options)
        add_table_case("text-response", call_fit, source, "label", family="binomial")
        add_table_case("default-columns", call_fit_full, source, "gaussian", columns=None)


def add_degenerate_cases():
    x, y = make_arrays("gaussian")
    _, labels = make_arrays("binomial")
    rare_column = np.arange(ROW_COUNT) % 500 == 3
    rare_labels = labels * (np.arange(ROW_COUNT) % 40 == 0)
    # The last column differs from the first in three rows only, which the sample must include.
    nearly_dependent = np.column_stack([x, x[:, 0] + 1e-3 * (np.arange(ROW_COUNT) % 2000 == 9)])
    variants = {
        "misfit": (x, y + x[:, 0] ** 2, {"method": "iboss"}),
        "collinear": (np.column_stack([x, x[:, 0] + x[:, 1]]), y, {}),
        "repair-rank": (nearly_dependent, y, {}),
        "rare-column": (np.column_stack([x, rare_column]), labels, {"family": "binomial"}),
        "rare-event-hybrid": (x, rare_labels, {"family": "binomial"}),
        "rare-event-osmac": (x, rare_labels, {"family": "binomial", "method": "osmac"}),
        "tied-values": (x.round(), y, {"method": "iboss"}),
    }
    for name, (data, response, options) in variants.items():
        run = functools.partial(call_fit, data, response, **options)
        add_case(f"array/{name}", lambda _, run=run: run())

    # A rare baseline level is no column's extreme, so samples are rank-deficient or separated.
    levels = np.where(np.arange(ROW_COUNT) < 36, 0, 6) + np.arange(ROW_COUNT) % 6
    # Scaling each row keeps the repair rows of one level from tying.
    scale = 1 + np.random.default_rng(3).random((ROW_COUNT, 1))
    rare_levels = np.column_stack([x[:, 0], scale, scale * (levels[:, None] == np.arange(1, 12))])
    response = np.arange(ROW_COUNT) // 6 % 2
    for family, seed in itertools.product(FAMILIES, (1, 6, 7)):
        run = functools.partial(call_fit, rare_levels, response, family=family, seed=seed, k=150)
        add_case(f"array/repair-levels/{family}/{seed}", lambda _, run=run: run())


def add_formula_cases():
    variants = {
        "interaction": {"formula": "gaussian ~ np.log(km) * zone + C(seats)"},
        "stateful": {"formula": "scale(gaussian) ~ center(load) + poly(minutes, 2) + zone"},
        "spline": {"formula": "binomial ~ bs(minutes, df=4) + km", "family": "binomial"},
        "no-intercept": {"formula": "poisson ~ 0 + zone + km", "family": "poisson"},
        "columns": {
            "formula": "gaussian ~ km * minutes",
            "columns": ["km", "minutes"],
            "method": "iboss",
        },
        "columns-hybrid": {"formula": "gaussian ~ km * minutes", "columns": ["km", "minutes"]},
    }
    for (name, options), source in itertools.product(variants.items(), ("pandas", "parquet")):
        add_table_case(f"formula/{name}", call_fit, source, **options)
    for source in ("csv", "dask-frame"):
        add_table_case("formula/stateful", call_fit, source, **variants["stateful"])
    add_table_case("formula/select", call_select, "pandas", formula="~ km + I(load**2)")


def add_lasso_and_efficiency_cases():
    for name, options in {
        "default": {},
        "iboss": {"method": "iboss"},
        "screen": {"method": "iboss", "screen": 0.25},
        "screen-default": {"screen": 0.25},
        "alpha": {"alpha": 0.05},
        "wider-than-k": {"method": "uniform", "k": 20},
        "no-intercept": {"intercept": False, "cv": 3},
    }.items():
        add_case(
            f"array/lasso/{name}",
            lambda _, options=options: call_fit_lasso(*make_arrays("gaussian", 24), **options),
        )
    rows = np.arange(0, ROW_COUNT, 20)
    for source in ("pandas", "parquet", "csv"):
        add_table_case("lasso", call_fit_lasso, source, "gaussian", by="shift")
        add_table_case(
            "efficiency", call_efficiency, source, rows=rows, columns=["minutes", "shift"]
        )
    for source in ("array", "dask-array"):
        add_array_case("lasso", call_fit_lasso, source=source)
        add_array_case("efficiency", call_efficiency, None, source, rows=rows)
    add_array_case("efficiency-no-intercept", call_efficiency, None, rows=rows, intercept=False)


def add_large_file_cases():
    for name, options in {
        "iboss": {"method": "iboss"},
        "hybrid": {"family": "binomial"},
        "refine": {"family": "binomial", "refine": True, "k": 2000},
    }.items():
        add_case(
            f"large-parquet/{name}",
            lambda inputs, options=options: call_fit(inputs.large_parquet, "y", **options),
        )


@functools.lru_cache(maxsize=1)
def read_public_table(name):
    return pd.read_csv(DATA_DIRECTORY / f"{name}.csv.gz", engine="pyarrow")


def add_public_table_cases():
    models = {
        "tetouan": ("Zone 2  Power Consumption", "Temperature,Humidity,Wind Speed,diffuse flows"),
        "household": ("Intensity", "Voltage,EE_Kitchen,EE_Laundry,EE_WH_AC"),
        "diamonds": ("price", "carat,cut,color,clarity,depth,table"),
        "flights": ("arr_delay", "dep_delay,distance,air_time,hour,month,origin,carrier"),
        "adult": ("income", "age,fnlwgt,education_num,capital_gain,capital_loss,hours,sex"),
        "skin": ("Skin_presence", "Red,Green,Blue"),
    }

    def run(table, call, options, _inputs):
        response, columns = models[table]
        family = "binomial" if table in ("adult", "skin") else "gaussian"
        data = read_public_table(table)
        return call(data, response, columns=columns.split(","), family=family, **options)

    for table, (name, call, options) in itertools.product(
        models,
        [
            ("hybrid", call_fit, {"k": 1000}),
            ("iboss", call_fit, {"k": 1000, "method": "iboss"}),
            ("refine", call_fit, {"k": 1000, "refine": True}),
            ("full", call_fit_full, {}),
        ],
    ):
        add_case(f"public/{table}/{name}", functools.partial(run, table, call, options))


add_method_cases()
add_method_option_cases()
add_fit_cases()
add_degenerate_cases()
add_formula_cases()
add_lasso_and_efficiency_cases()
add_large_file_cases()
add_public_table_cases()
