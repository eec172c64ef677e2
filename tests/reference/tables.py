"""The public tables as model matrices, read from IBOSS_DATA or from ../shared/data."""

import functools
import os
from pathlib import Path

import numpy as np
import pandas as pd

DATA_DIRECTORY = Path(os.environ.get("IBOSS_DATA", Path(__file__).parents[3] / "shared" / "data"))

LINEAR = ("tetouan", "household", "diamonds", "flights")
LOGISTIC = ("adult", "skin")


def get_family(name):
    return "binomial" if name in LOGISTIC else "gaussian"


def _extract_model_columns(name, table):
    if name == "tetouan":
        return table.iloc[:, 1:6], table["Zone 2  Power Consumption"]
    if name == "household":
        return table.drop(columns="Intensity"), table["Intensity"]
    if name == "diamonds":
        x = table.drop(columns="price").assign(carat=np.log(table["carat"]))
        return x, np.log(table["price"])
    if name == "flights":
        covariates = ["dep_delay", "distance", "air_time", "hour", "month", "origin", "carrier"]
        table = table.dropna(subset=[*covariates, "arr_delay"])
        return table[covariates], table["arr_delay"]
    if name == "adult":
        x = table[
            ["age", "fnlwgt", "education_num", "capital_gain", "capital_loss", "hours", "sex"]
        ]
        return x.assign(married=table["marital"] == "Married-civ-spouse"), table["income"] == ">50K"
    return table.drop(columns="Skin_presence"), table["Skin_presence"]


@functools.cache
def load_table(name):
    """Return X and y, with factors as indicator columns."""
    x, y = _extract_model_columns(name, pd.read_csv(DATA_DIRECTORY / f"{name}.csv.gz"))
    return pd.get_dummies(x, drop_first=True).to_numpy(float), y.to_numpy(float)
