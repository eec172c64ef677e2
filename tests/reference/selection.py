"""Direct implementations of the published definitions of the selection methods."""

import numpy as np

from reference.models import add_intercept_column


def _mix_bits(bits):
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def compute_tie_keys(n, seed=0):
    """Return the hash of each row index: the SplitMix64 sequence that starts at the mixed seed."""
    steps = np.arange(1, n + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return _mix_bits(_mix_bits(np.array([seed], np.uint64)) + steps) >> np.uint64(12)


def select_iboss(X, k, ties="hash", exclude=True, seed=0, eligible=None):
    X = np.asarray(X, float).reshape(len(X), -1)
    is_available = ~np.isnan(X).any(axis=1) & (True if eligible is None else eligible)
    if is_available.sum() <= k:
        return np.flatnonzero(is_available)
    keys = compute_tie_keys(len(X), seed) if ties == "hash" else np.arange(len(X))
    varying_columns = [j for j in range(X.shape[1]) if np.ptp(X[is_available, j]) > 0] or [0]
    tails = [(j, sign) for j in varying_columns for sign in (1, -1)]
    selected = []
    for tail_index, (j, sign) in enumerate(tails):
        quota = k // len(tails) + (tail_index < k % len(tails))
        rows = np.flatnonzero(is_available)
        tail_rows = rows[np.lexsort((keys[rows], sign * X[rows, j]))[:quota]]
        selected.extend(tail_rows)
        is_available[tail_rows] = not exclude
    return np.unique(selected)


def scale_to_unit_box(X):
    low, high = X.min(axis=0), X.max(axis=0)
    return (X - (low + high) / 2) / ((high - low) / 2)


def select_oss(X, k):
    """Return the row indices in selection order."""
    U = scale_to_unit_box(X)
    n, p = U.shape
    half_norms, loss = (U**2).sum(axis=1) / 2, np.zeros(n)
    selected = [int(half_norms.argmax())]
    remaining = np.delete(np.arange(n), selected[0])
    for m in range(2, k + 1):
        sign_matches = (np.sign(U[remaining]) == np.sign(U[selected[-1]])).sum(axis=1)
        loss[remaining] += (
            p - half_norms[remaining] - half_norms[selected[-1]] + sign_matches
        ) ** 2
        remaining = remaining[np.argsort(loss[remaining])]
        selected.append(int(remaining[0]))
        retained_count = n / m if n > k * k else n / m ** (np.log(n) / np.log(k) - 1)
        remaining = remaining[1:][: max(int(retained_count), k - m)]
    return np.array(selected)


def select_by_exchange(X, start, rule, candidates, passes):
    """Run Alg1 (rule "first") or VAlg1 ("best"), recomputing the determinant for each swap."""
    Z, design = add_intercept_column(X), list(start)
    unselected, pool = np.setdiff1d(np.arange(len(X)), start), []
    for column in X.T:
        ordered = unselected[np.argsort(column[unselected])]
        pool += [*ordered[: candidates // 2], *ordered[-(candidates // 2) :]]
    pool = list(dict.fromkeys(pool))

    def compute_determinant():
        return np.linalg.det(Z[design].T @ Z[design])

    best_determinant = compute_determinant()
    for _ in range(passes):
        for i in range(len(design)):
            for w in range(len(pool)):
                design[i], pool[w] = pool[w], design[i]
                if (trial_determinant := compute_determinant()) > best_determinant * (1 + 1e-10):
                    best_determinant = trial_determinant
                    if rule == "first":
                        break
                else:
                    design[i], pool[w] = pool[w], design[i]
    return np.sort(design)


def compute_leverages(Z):
    return (np.linalg.qr(Z)[0] ** 2).sum(axis=1)


def select_top_rows(scores, k):
    return np.sort(np.argsort(-scores)[:k])
