"""scikit-learn estimators that fit on subdata."""

from iboss.base.optional import check_extra_installed

check_extra_installed("sklearn", "sklearn", "iboss.sklearn")

from iboss.sklearn.classifier import SubdataClassifier  # noqa: E402
from iboss.sklearn.meta import OnSubdata  # noqa: E402
from iboss.sklearn.regressors import SubdataLasso, SubdataRegressor  # noqa: E402
from iboss.sklearn.splitter import EnergyKFold  # noqa: E402

__all__ = ["EnergyKFold", "OnSubdata", "SubdataClassifier", "SubdataLasso", "SubdataRegressor"]
