"""Baseline implementations and libraries."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
lazy import statsmodels.api as sm
lazy from pyarrow import csv, parquet
lazy from sklearn.linear_model import LogisticRegression

from timing import measure_seconds

_DIRECTORY = Path(__file__).resolve().parent
_ISOLATED_PYTHON = _DIRECTORY.parent / "build" / "baselines" / "bin" / "python"


def _time_isolated_baseline(name: str, *arguments: np.ndarray | Path | int | str) -> float | None:
    """Return the seconds that isolated_baselines.py reports, or None without its environment."""
    if not _ISOLATED_PYTHON.exists():
        return None
    command = [_ISOLATED_PYTHON, _DIRECTORY / "isolated_baselines.py", name]
    with tempfile.TemporaryDirectory() as directory:
        for index, argument in enumerate(arguments):
            if isinstance(argument, np.ndarray):
                np.save(path := Path(directory, f"{index}.npy"), argument)
                argument = path
            command.append(str(argument))
        return float(subprocess.check_output(command))


def select_iboss_numpy(X: np.ndarray, k: int) -> np.ndarray:
    """For each column, partition the unselected rows at both cut points and take both tails."""
    tail_size = k // (2 * X.shape[1])
    is_unselected = np.ones(len(X), bool)
    for column in X.T:
        rows = np.flatnonzero(is_unselected)
        order = np.argpartition(column[rows], (tail_size - 1, len(rows) - tail_size))
        is_unselected[rows[order[:tail_size]]] = False
        is_unselected[rows[order[-tail_size:]]] = False
    return np.flatnonzero(~is_unselected)


def time_entiny(data: np.ndarray | Path, k: int, column_count: int) -> float | None:
    return _time_isolated_baseline("entiny", data, k // (2 * column_count))


def time_glum(X: np.ndarray, y: np.ndarray, family: str = "binomial") -> float | None:
    return _time_isolated_baseline("glum", X, y, family)


def time_pyarrow_scan(path: Path) -> float:
    """Time pyarrow decoding a file batch by batch and discarding the batches."""

    def scan_file() -> None:
        if path.suffix == ".parquet":
            batches = parquet.ParquetFile(path, pre_buffer=False).iter_batches()
        else:
            batches = csv.open_csv(path)
        for _ in batches:
            pass

    return measure_seconds(scan_file, budget_seconds=3)


def solve_normal_equations(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """NumPy's fastest least squares: no intercept, centering or standard errors."""
    return np.linalg.solve(X.T @ X, X.T @ y)


def time_logistic_fits(X: np.ndarray, y: np.ndarray) -> dict[str, float | None]:
    """Time each library's unpenalized fit at its default tolerance. None means not installed."""
    design_matrix = sm.add_constant(X)
    lbfgs = LogisticRegression(alpha=0)
    newton = LogisticRegression(alpha=0, solver="newton-cholesky")
    return {
        "lbfgs": measure_seconds(lambda: lbfgs.fit(X, y)),
        "newton-cholesky": measure_seconds(lambda: newton.fit(X, y)),
        "glum": time_glum(X, y),
        "statsmodels": measure_seconds(lambda: sm.Logit(y, design_matrix).fit(disp=0)),
    }
