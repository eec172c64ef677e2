"""The simulated designs of the published studies, by name."""

import math
from collections.abc import Callable

import numpy as np

from iboss.base.errors import ArgumentError
from iboss.base.linalg import multiply_vector
from iboss.base.resources import check_memory
from iboss.base.types import FloatArray, Seed
from iboss.base.validation import check_choice, check_integer, check_range, resolve_seed

__all__ = ["DESIGNS", "covariates", "linear", "logistic", "poisson"]

# Takes a generator, n and p, and returns covariates of shape (n, p).
type _Sampler = Callable[[np.random.Generator, int, int], FloatArray]

_BATCH_CELL_COUNT = 2**18
_MAX_LOG_MEAN = 40


def _draw_normal(rng: np.random.Generator, n: int, p: int) -> FloatArray:
    """Draw normals with unit variance and correlation 0.5."""
    return (rng.standard_normal((n, p)) + rng.standard_normal((n, 1))) * math.sqrt(0.5)


def _make_t_sampler(df: int) -> _Sampler:
    return lambda rng, n, p: _draw_normal(rng, n, p) / np.sqrt(rng.chisquare(df, (n, 1)) / df)


def _draw_lognormal(rng: np.random.Generator, n: int, p: int) -> FloatArray:
    return np.exp(_draw_normal(rng, n, p))


def _make_shifted_sampler(sampler: _Sampler, shift: float) -> _Sampler:
    return lambda rng, n, p: sampler(rng, n, p) + shift


def _make_independent_normal_sampler(mean: float) -> _Sampler:
    return lambda rng, n, p: rng.normal(mean, 2**0.5, (n, p))


def _draw_uniform(rng: np.random.Generator, n: int, p: int) -> FloatArray:
    return rng.uniform(0, 2, (n, p))


def _make_mixture_sampler(*samplers: _Sampler) -> _Sampler:
    def draw_mixture(rng: np.random.Generator, n: int, p: int) -> FloatArray:
        x, component = np.empty((n, p)), rng.integers(len(samplers), size=n)
        for index, component_sampler in enumerate(samplers):
            x[component == index] = component_sampler(rng, int(np.sum(component == index)), p)
        return x

    return draw_mixture


_SAMPLERS: dict[str, _Sampler] = {
    "normal": _draw_normal,
    "lognormal": _draw_lognormal,
    "t2": _make_t_sampler(2),
    "uniform": _draw_uniform,
    "mixture": _make_mixture_sampler(
        *(
            _make_shifted_sampler(sampler, 1)
            for sampler in (_draw_normal, _make_t_sampler(2), _make_t_sampler(3))
        ),
        _draw_uniform,
        _draw_lognormal,
    ),
    "independent-t2": lambda rng, n, p: rng.standard_t(2, (n, p)),
    "mznormal": _draw_normal,
    "nznormal": _make_shifted_sampler(_draw_normal, 1),
    "mixnormal": _make_mixture_sampler(
        _make_shifted_sampler(_draw_normal, 1), _make_shifted_sampler(_draw_normal, -1)
    ),
    "t3": lambda rng, n, p: _make_t_sampler(3)(rng, n, p) / 10,
    "bounded-t": lambda rng, n, p: rng.standard_t(3, (n, p)) / 5 + 3,
    "bounded-exponential": lambda rng, n, p: rng.exponential(size=(n, p)),
    "bounded-mixnormal": _make_mixture_sampler(
        _make_independent_normal_sampler(2), _make_independent_normal_sampler(3)
    ),
    "bounded-normal-1": _make_independent_normal_sampler(2),
    "bounded-normal-2": _make_independent_normal_sampler(3),
}

DESIGNS = tuple(_SAMPLERS)


def _make_generator(seed: Seed) -> np.random.Generator:
    return np.random.default_rng(resolve_seed(seed, is_required=True))


def _draw_covariates(design: str, n: int, p: int, rng: np.random.Generator) -> FloatArray:
    sampler = _SAMPLERS[check_choice("design", design, DESIGNS)]
    n, p = check_integer("n", n), check_integer("p", p)
    check_memory(8 * n * (p + 2), f"simulating {n:,} rows of {p:,} columns")
    x, batch_row_count = np.empty((n, p)), max(_BATCH_CELL_COUNT // p, 1)
    for start in range(0, n, batch_row_count):
        x[start : start + batch_row_count] = sampler(rng, min(batch_row_count, n - start), p)
    return x


def covariates(design: str, n: int, p: int, *, seed: Seed = None) -> FloatArray:
    """Draw the covariates of a design.

    Parameters
    ----------
    design : str
        One of `DESIGNS`. S has unit variances and correlations of 0.5.

        - ``"normal"``, ``"lognormal"``, ``"t2"``: N(0, S), its exponential, and multivariate t
          with 2 degrees of freedom.
        - ``"uniform"``: independent on [0, 2].
        - ``"mixture"``: N(1, S), t2(1, S), t3(1, S), uniform and lognormal, equally likely.
        - ``"independent-t2"``: independent t columns, from the lasso study.
        - ``"mznormal"``, ``"nznormal"``, ``"mixnormal"``, ``"t3"``: from the logistic study,
          N(0, S), N(1, S), an equal mixture of N(1, S) and N(-1, S), and t3(0, S) / 10.
        - ``"bounded-t"``, ``"bounded-exponential"``, ``"bounded-mixnormal"``,
          ``"bounded-normal-1"``, ``"bounded-normal-2"``: from the directional-derivative study,
          independent columns that lie mostly in [0, 6]. They are t3 / 5 + 3, Exp(1), an equal
          mixture of the next two, N(2, 2) and N(3, 2).
    n, p : int
        The numbers of rows and columns.
    seed : int or numpy.random.Generator, optional
        Makes the draw reproducible.

    Returns
    -------
    ndarray of shape (n, p)

    Examples
    --------
    >>> import iboss
    >>> iboss.datasets.covariates("t2", n=1000, p=5, seed=0).shape
    (1000, 5)
    """
    return _draw_covariates(design, n, p, _make_generator(seed))


def linear(
    design: str, n: int, p: int, *, sigma: float = 3.0, seed: Seed = None
) -> tuple[FloatArray, FloatArray]:
    """Draw a linear model whose intercept and slopes are all 1.

    Parameters
    ----------
    design : str
        The covariate distribution: one of `DESIGNS`, which `covariates` defines.
    n, p : int
        The numbers of rows and columns.
    sigma : float
        The standard deviation of the normal errors.
    seed : int or numpy.random.Generator, optional
        Makes the draw reproducible.

    Returns
    -------
    X : ndarray of shape (n, p)
    y : ndarray of shape (n,)

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("lognormal", n=1000, p=5, sigma=0, seed=0)
    >>> iboss.fit_full(X, y).params.round(6)
    array([1., 1., 1., 1., 1., 1.])
    """
    sigma = check_range("sigma", sigma, 0, np.inf, inclusive=True)
    rng = _make_generator(seed)
    x = _draw_covariates(design, n, p, rng)
    return x, 1 + multiply_vector(x, np.ones(x.shape[1])) + sigma * rng.standard_normal(len(x))


def _compute_linear_predictor(x: FloatArray, intercept: float, slope: float) -> FloatArray:
    intercept = check_range("intercept", intercept, -np.inf, np.inf, inclusive=False)
    slope = check_range("slope", slope, -np.inf, np.inf, inclusive=False)
    return intercept + multiply_vector(x, np.full(x.shape[1], slope))


def logistic(
    design: str, n: int, p: int, *, intercept: float = 0.5, slope: float = 0.5, seed: Seed = None
) -> tuple[FloatArray, FloatArray]:
    """Draw a logistic model whose slopes are all equal.

    Parameters
    ----------
    design : str
        The covariate distribution: one of `DESIGNS`, which `covariates` defines.
    n, p : int
        The numbers of rows and columns.
    intercept, slope : float
        The true coefficients.
    seed : int or numpy.random.Generator, optional
        Makes the draw reproducible.

    Returns
    -------
    X : ndarray of shape (n, p)
    y : ndarray of shape (n,)
        The classes, 0 or 1.

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.logistic("mznormal", n=100_000, p=2, seed=0)
    >>> iboss.fit_full(X, y, family="binomial").params.round(1)
    array([0.5, 0.5, 0.5])
    """
    rng = _make_generator(seed)
    x = _draw_covariates(design, n, p, rng)
    return x, (rng.logistic(size=len(x)) < _compute_linear_predictor(x, intercept, slope)).astype(
        np.float64
    )


def poisson(
    design: str, n: int, p: int, *, intercept: float = 0.5, slope: float = 0.1, seed: Seed = None
) -> tuple[FloatArray, FloatArray]:
    """Draw a log-linear model for counts, whose slopes are all equal.

    Parameters
    ----------
    design : str
        The covariate distribution: one of `DESIGNS`, which `covariates` defines.
    n, p : int
        The numbers of rows and columns.
    intercept, slope : float
        The true coefficients. No row's log mean may exceed 40.
    seed : int or numpy.random.Generator, optional
        Makes the draw reproducible.

    Returns
    -------
    X : ndarray of shape (n, p)
    y : ndarray of shape (n,)

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.poisson("normal", n=100_000, p=2, seed=0)
    >>> iboss.fit_full(X, y, family="poisson").params.round(1)
    array([0.5, 0.1, 0.1])
    """
    rng = _make_generator(seed)
    x = _draw_covariates(design, n, p, rng)
    log_means = _compute_linear_predictor(x, intercept, slope)
    if log_means.max() > _MAX_LOG_MEAN:
        raise ArgumentError(
            f"intercept={intercept!r} and slope={slope!r} give a log mean of "
            f"{log_means.max():.0f}; the limit is {_MAX_LOG_MEAN}"
        )
    return x, rng.poisson(np.exp(log_means)).astype(np.float64)
