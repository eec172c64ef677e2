"""What the entry points return. All are immutable and picklable."""

from iboss.results.check import Check
from iboss.results.efficiency import Efficiency
from iboss.results.fit import Fit
from iboss.results.lasso import LassoFit
from iboss.results.subdata import Subdata
from iboss.results.wald import WaldTest

__all__ = ["Check", "Efficiency", "Fit", "LassoFit", "Subdata", "WaldTest"]
