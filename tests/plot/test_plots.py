import io

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import ConvexHull

import iboss
from iboss import plot
from reference.trips import make_trips

X, y = iboss.datasets.linear("lognormal", 20_000, 3, seed=0)


@pytest.fixture
def ax():
    figure = plot.new_figure()
    yield figure.subplots()
    figure.savefig(io.BytesIO())


def test_rows_plots_density_and_selected_rows(ax):
    subdata_list = [iboss.select(X, 30, method=method) for method in ("iboss", "optimal")]
    assert plot.rows(X, subdata_list, (2, 0), ax=ax) is ax
    assert ax.images[0].get_array().sum() == len(X)
    assert_allclose(ax.lines[2].get_xydata(), X[subdata_list[1]][:, [2, 0]])
    assert [text.get_text() for text in ax.get_legend().texts] == ["iboss", "optimal"]


def test_convex_hull_matches_scipy(ax):
    points = X[:500, :2].round(1)
    plot.rows(points, np.arange(500), hulls=True, ax=ax)
    outline = ax.lines[1].get_xydata()
    assert {*map(tuple, outline)} == {*map(tuple, points[ConvexHull(points).vertices])}
    assert_allclose(outline[0], outline[-1])


def test_coefficients_escapes_mathtext_in_names(ax):
    frame = make_trips().rename(columns={"km": r"$\km$"})
    fit = iboss.fit(frame, "fare", 200, seed=0)
    plot.coefficients(fit, iboss.fit_full(frame, "fare"), ax=ax)
    assert_allclose(
        [segment[:, 0] for segment in ax.collections[0].get_segments()], fit.conf_int()[1:]
    )


def test_residuals_shows_misfit_on_extreme_rows(ax):
    quadratic_y = y + X[:, 0] ** 2
    plot.residuals(iboss.fit_full(X, quadratic_y), X, quadratic_y, ax=ax)
    ordinary, extreme = (ax.lines[index].get_ydata() for index in (2, 4))
    assert np.abs(extreme).max() > 3 * np.abs(ordinary).max()


def test_error_by_k_plots_distance_against_k(ax):
    comparison = iboss.compare(X, y, k=[100, 400], repeats=3, seed=0)
    assert_allclose(
        comparison.plot(ax=ax).lines[0].get_xydata(),
        [(row.k, row.distance) for row in comparison.rows[:2]],
    )


def test_lasso_path_plots_each_coefficient(ax):
    fit = iboss.fit_lasso(X, y, seed=0)
    plot.lasso_path(fit, ax=ax)
    assert_allclose(
        sorted(line.get_ydata()[-1] for line in ax.lines[:3]), sorted(fit.coef_path[-1])
    )


@pytest.mark.parametrize(
    ("selected", "endpoints"), [([3], [3]), ([1, 4], [1, 4]), ([0, 2, 5], [0, 5])]
)
def test_convex_hull_of_collinear_rows_is_a_segment(selected, endpoints, ax):
    points = np.outer(np.arange(6.0), [1, -2])
    plot.rows(points, selected, hulls=True, ax=ax)
    assert {*map(tuple, ax.lines[1].get_xydata())} == {*map(tuple, points[endpoints])}


def test_convex_hull_is_independent_of_column_scales(ax):
    points = X[:200, :2] * [1e-9, 1e9]
    plot.rows(points, np.arange(200), hulls=True, ax=ax)
    expected = points[ConvexHull(X[:200, :2]).vertices]
    assert {*map(tuple, ax.lines[1].get_xydata())} == {*map(tuple, expected)}
