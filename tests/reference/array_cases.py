"""Edge-case value patterns and memory layouts."""

import numpy as np

VALUE_PATTERNS = ("normal", "heavy", "ties", "binary", "sorted", "constant", "same")


def make_values(pattern, n, p, rng):
    """Return values that float32 represents exactly, so that they are equal in every layout."""
    X = rng.standard_normal((n, p))
    if pattern == "heavy":
        X /= np.sqrt(rng.chisquare(1, (n, 1))) + 1e-6
    elif pattern == "ties":
        X = X.round()
    elif pattern == "binary":
        X = 1.0 * (rng.uniform(0, 3, p) < X)
    elif pattern == "sorted":
        X = np.sort(X, axis=0) * rng.choice([-1, 1], p)
    elif pattern == "constant":
        X[:, rng.random(p) < 0.5] = 3
    elif pattern == "same":
        X[:] = X[:, :1]
    return X.astype(np.float32).astype(np.float64)


def _make_read_only_copy(X):
    X = X.copy()
    X.setflags(write=False)
    return X


def _make_packed_field_view(X):
    records = np.zeros(len(X), [("flag", "u1"), ("x", "f8", X.shape[1:])])
    records["x"] = X
    return records["x"]


def _make_strided_view(X):
    padded = np.full((len(X), 2 * X.shape[1] + 1), np.inf)
    padded[:, 1::2] = X
    return padded[:, 1::2]


LAYOUTS = {
    "C": np.ascontiguousarray,
    "F": np.asfortranarray,
    "float32 C": lambda X: X.astype(np.float32, order="C"),
    "float32 F": lambda X: X.astype(np.float32, order="F"),
    "reversed rows": lambda X: X[::-1].copy()[::-1],
    "reversed columns": lambda X: X[:, ::-1].copy()[:, ::-1],
    "every other column": _make_strided_view,
    "every other row": lambda X: np.repeat(X, 2, axis=0)[::2],
    "read-only": _make_read_only_copy,
    "packed field": _make_packed_field_view,
    "big-endian": lambda X: X.astype(">f8"),
    "long double": lambda X: X.astype(np.longdouble),
    "masked": lambda X: np.ma.array(np.nan_to_num(X), mask=np.isnan(X)),
}
