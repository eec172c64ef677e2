"""The data and results of the tests. Run it to add samples for the current format version."""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import iboss
from iboss.results.serialization.document import FORMAT_VERSION, compute_checksum

SAMPLE_DIRECTORY = Path(__file__).parent / "samples"


def make_frame(row_count=400, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "x": rng.normal(size=row_count).clip(-1.5, 1.5).round(3),
            "z": rng.uniform(1, 3, row_count).round(3),
            "g": rng.choice(["a", "b", "O'Neil"], row_count),
            "code": rng.integers(1, 4, row_count),
            "flag": rng.random(row_count) < 0.4,
            "t": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(rng.integers(0, 2000, row_count), "h"),
        }
    )
    frame["y"] = (frame.x + frame.z + (frame.g == "b") + rng.normal(size=row_count)).round(3)
    frame["count"] = rng.poisson(frame.z * np.exp(frame.x / 2))
    frame["label"] = np.where(frame.x + rng.logistic(size=row_count) > 0, "yes", "no")
    return frame


def rewrite_content(path, edit_content):
    """Edit a saved file and give it a valid checksum, as another program might."""
    document = json.loads(path.read_text())
    edit_content(document["content"])
    path.write_text(json.dumps(document | {"sha256": compute_checksum(document["content"])}))


def _make_samples(frame):
    columns = ["x", "z", "g"]
    rows = iboss.sample(frame, 40, columns=columns, seed=1)
    formula = (
        "count ~ bs(x, df=4) + cr(z, df=3, constraints='center') + poly(code, 2):flag"
        " + C(g, contr.sum):scale(x) + C(t.dt.to_period('M')) + offset(log(z))"
    )
    return {
        "fit": iboss.fit(frame, "label", 100, columns=columns, family="binomial", seed=1),
        "fit-formula": iboss.fit_full(frame, formula=formula, family="poisson", groups="code"),
        "fit-intercept": iboss.fit_full(frame, formula="count ~ 1", family="poisson", exposure="z"),
        "fit-sample": iboss.fit(frame, "y", columns=columns, subdata=rows),
        "lasso": iboss.fit_lasso(frame, "y", 50, columns=columns, alpha=0.01, seed=1),
        "subdata": rows,
    }


def write_samples():
    """An existing sample is never replaced, since every later release must read it."""
    frame = pd.read_csv(SAMPLE_DIRECTORY / "data.csv", parse_dates=["t"])
    with warnings.catch_warnings(action="ignore"):
        samples = _make_samples(frame)
    for name, result in samples.items():
        if not (path := SAMPLE_DIRECTORY / f"{name}-v{FORMAT_VERSION}.json").exists():
            result.save(path)
            if not isinstance(result, iboss.Subdata):
                np.savetxt(path.with_suffix(".txt"), result.predict(frame[:10]), "%.17g")


if __name__ == "__main__":
    write_samples()
