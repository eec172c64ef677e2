"""NumPy and SciPy versions of the energy distance and of twinning."""

import numpy as np
from scipy.spatial.distance import cdist


def standardize_columns(X, weights=None):
    X = np.asarray(X, float).reshape(len(X), -1)
    X = X[:, np.ptp(X, axis=0) > 0]
    centered = X - np.average(X, axis=0, weights=weights)
    return centered / np.sqrt(np.average(centered**2, axis=0, weights=weights))


def compute_energy_distance(X, rows, weights=None):
    points, rows = standardize_columns(X, weights), np.asarray(rows)
    signed_weights = -np.ones(len(X)) / len(X) if weights is None else -weights / weights.sum()
    signed_weights[rows] += 1 / len(rows)
    return -signed_weights @ cdist(points, points) @ signed_weights


def select_twin_rows(points, group_sizes, start):
    """Return the rows in the order of selection, with ties going to the earlier row."""
    remaining, selected = np.arange(len(points)), [start]

    def sort_by_distance(rows, center):
        return rows[np.lexsort((rows, np.sum((points[rows] - points[center]) ** 2, axis=1)))]

    for size in group_sizes[:-1]:
        row = selected[-1]
        ordered = np.append(row, sort_by_distance(remaining[remaining != row], row))
        remaining = sort_by_distance(ordered[size:], ordered[size - 1])
        selected.append(remaining[0])
    return selected
