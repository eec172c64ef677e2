import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose

import iboss

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "amount": RNG.lognormal(size=2000),
        "zone": RNG.choice(["east", "north", "west"], 2000),
        "count": RNG.integers(4, size=2000),
        "constant": 0.5,
    }
)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def test_marginals_show_shares_of_rows():
    axes = iboss.plot.marginals(FRAME, {"head": np.arange(100)})
    assert [ax.get_xlabel() for ax in axes] == [*FRAME]
    assert [label.get_text() for label in axes[1].get_xticklabels()] == ["east", "north", "west"]
    for ax in axes[1:]:
        column = FRAME[ax.get_xlabel()]
        all_shares, head_shares = (
            rows.value_counts(normalize=True).sort_index() for rows in (column, column[:100])
        )
        assert_allclose(ax.patches[0].get_data().values, all_shares)
        assert_allclose(ax.lines[0].get_ydata(), head_shares)
    axes[0].figure.canvas.draw()


def test_outer_bins_include_tails():
    (ax,) = iboss.plot.marginals(FRAME, np.argsort(FRAME["amount"])[-5:], columns=["amount"])
    assert ax.lines[0].get_ydata()[-1] == 1


def test_marginals_need_one_axes_per_column():
    axes = iboss.plot.new_figure().subplots(1, 2)
    assert iboss.plot.marginals(FRAME, [0, 1], ["zone", "count"], ax=axes) == [*axes]
    with pytest.raises(iboss.ArgumentError, match="ax must have 4 axes"):
        iboss.plot.marginals(FRAME, [0, 1], ax=axes)
