"""The selection methods. Each is a frozen dataclass of its options; a name gives the defaults."""

from iboss.methods.directional import DirectionalDerivative
from iboss.methods.energy import Energy
from iboss.methods.exchange import Exchange
from iboss.methods.hybrid import Hybrid
from iboss.methods.iboss import IBOSS
from iboss.methods.leverage import Leverage, TopLeverage
from iboss.methods.method import Method
from iboss.methods.optimal import Optimal
from iboss.methods.osmac import OSMAC
from iboss.methods.oss import OSS
from iboss.methods.registry import METHODS, register_methods
from iboss.methods.spread import Spread
from iboss.methods.trace import TraceIBOSS
from iboss.methods.twinning import Twinning
from iboss.methods.uniform import Uniform

__all__ = [
    "IBOSS",
    "METHODS",
    "OSMAC",
    "OSS",
    "DirectionalDerivative",
    "Energy",
    "Exchange",
    "Hybrid",
    "Leverage",
    "Method",
    "Optimal",
    "Spread",
    "TopLeverage",
    "TraceIBOSS",
    "Twinning",
    "Uniform",
]

register_methods(IBOSS(), IBOSS(exclude=False), TraceIBOSS(), OSS())
register_methods(
    Exchange("first"), Exchange("best")
)  # their default start must already be registered
register_methods(TopLeverage(), Optimal(), DirectionalDerivative(), Uniform(), Leverage())
register_methods(OSMAC("mvc"), OSMAC("mmse"), Hybrid(), Spread(), Energy(), Twinning())
