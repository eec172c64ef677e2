"""Record the results of the installed iboss in results.jsonl.

Run `python -m regression.record [PATTERN ...]` in tests/. Only cases whose names match a glob
pattern are recorded again; the default is all. Record again only for an intended change.
"""

import fnmatch
import hashlib
import json
import sys
import tempfile
import warnings
from pathlib import Path

import dask
import numpy as np

import iboss
from regression.cases import CASES, DATA_DIRECTORY
from regression.inputs import Inputs

RESULTS_PATH = Path(__file__).with_name("results.jsonl")
SIGNIFICANT_DIGITS = 12


def compute_digest(values):
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:12]


def round_floats(values):
    """Return a flat list of floats, with None for NaN."""
    return [
        None if np.isnan(value) else float(f"{value:.{SIGNIFICANT_DIGITS}g}")
        for value in np.ravel(np.asarray(values, float))
    ]


def compute_checksums(values):
    """Return four linear combinations of a long vector, which depend on its order."""
    values = np.nan_to_num(np.ravel(values))
    multipliers = 2 + np.cos(np.outer(np.arange(1, 5), np.arange(len(values))))
    return round_floats((multipliers * values).sum(axis=1))


def summarize_subdata(subdata):
    summary = {
        "indices": compute_digest(subdata.indices.tolist()),
        "k": len(subdata.indices),
        "n_dropped": subdata.n_dropped,
    }
    if subdata.weights is not None:
        summary["weights"] = compute_checksums(subdata.weights)
    if subdata.certificate is not None:
        summary["certificate"] = round_floats(subdata.certificate)
    return summary


def summarize_fit(fit):
    summary = {} if fit.subdata is None else summarize_subdata(fit.subdata)
    summary |= {
        "names": compute_digest([*fit.names, *fit.unused, str(fit.event)]),
        "n_used": fit.n_used,
        "n_dropped": fit.n_dropped,
        "converged": bool(fit.converged),
        "passes": fit.passes,
        "params": round_floats(fit.params),
        "stderr": round_floats(fit.stderr),
        "correlation": compute_checksums(fit.cov / np.outer(fit.stderr, fit.stderr)),
    }
    if fit.check is not None:
        summary |= {
            "check_ok": bool(fit.check.ok),
            "loss_ratio": round_floats(1 + fit.check.excess),
        }
    return summary


def summarize_result(result):
    """Return a JSON object. Its lists hold floats; its other values are exact."""
    match result:
        case iboss.Subdata():
            return summarize_subdata(result)
        case iboss.Fit():
            return summarize_fit(result)
        case iboss.LassoFit():
            summary = summarize_subdata(result.subdata) | {
                "params": round_floats([result.intercept, *result.coef]),
                "alpha": round_floats(result.alpha),
            }
            if result.cv_error is not None:
                summary["cv_error"] = compute_checksums(result.cv_error)
            return summary
        case iboss.Efficiency():
            names = ("log_det", "d", "a", "certified")
            return {name: round_floats(getattr(result, name)) for name in names}
    raise TypeError(f"result must be an iboss result; got {type(result).__name__}")


def run_case(name, inputs):
    with warnings.catch_warnings(record=True) as caught, dask.config.set(scheduler="synchronous"):
        warnings.simplefilter("always", iboss.IbossWarning)
        summary = summarize_result(CASES[name](inputs))
    categories = {w.category.__name__ for w in caught if issubclass(w.category, iboss.IbossWarning)}
    return summary | ({"warnings": " ".join(sorted(categories))} if categories else {})


def is_runnable(name):
    return not name.startswith("public/") or DATA_DIRECTORY.is_dir()


def read_results():
    return dict(map(json.loads, RESULTS_PATH.read_text("utf-8").splitlines()))


def record_results(patterns):
    results = read_results()
    with tempfile.TemporaryDirectory() as directory:
        inputs = Inputs(Path(directory))
        for name in filter(is_runnable, CASES):
            if any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns):
                results[name] = run_case(name, inputs)
    lines = (json.dumps([name, results[name]], separators=(",", ":")) for name in CASES)
    RESULTS_PATH.write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    record_results(sys.argv[1:] or ["*"])
