"""The families by name."""

from iboss.base.errors import ArgumentError
from iboss.base.validation import check_choice
from iboss.families.binomial import Binomial
from iboss.families.family import Family
from iboss.families.gamma import Gamma
from iboss.families.gaussian import GAUSSIAN
from iboss.families.multinomial import Multinomial
from iboss.families.negative_binomial import NegativeBinomial
from iboss.families.poisson import Poisson
from iboss.families.probit import Probit
from iboss.families.quantile import Quantile
from iboss.families.tweedie import Tweedie

type FamilyInput = str | Family

# Those that need no argument.
FAMILIES: dict[str, Family] = {
    family.name: family
    for family in (
        GAUSSIAN,
        Binomial(),
        Poisson(),
        Gamma(),
        Probit(),
        NegativeBinomial(),
        Multinomial(),
    )
}
_SYNONYMS = {"linear": GAUSSIAN.name, "logistic": Binomial.name}
FAMILY_NAMES = (*FAMILIES, Tweedie.name, Quantile.name, *_SYNONYMS)


def find_family(family: object) -> Family | None:
    """Return the family that `resolve_family` would, or None in place of an error."""
    if isinstance(family, str):
        return FAMILIES.get(_SYNONYMS.get(family.lower(), family.lower()))
    return family if isinstance(family, Family) else None


def resolve_family(family: FamilyInput) -> Family:
    """Return the family for a ``family=`` argument: a name in any letter case, or an instance."""
    if (found := find_family(family)) is not None:
        return found
    if isinstance(family, str) and family.lower() == Tweedie.name:
        raise ArgumentError(f"family {family!r} needs a power; pass iboss.families.Tweedie(power)")
    if isinstance(family, str) and family.lower() == Quantile.name:
        raise ArgumentError(
            f"family {family!r} needs a quantile; pass iboss.families.Quantile(quantile)"
        )
    return FAMILIES[check_choice("family", family, FAMILY_NAMES)]


def build_family(
    name: str, power: float | None, alpha: float | None, quantile: float | None = None
) -> Family:
    """Return the family for the command line's --family, --power, --alpha and --quantile."""
    name = name.lower()
    for option, value, owner in [
        ("power", power, Tweedie.name),
        ("alpha", alpha, NegativeBinomial.name),
        ("quantile", quantile, Quantile.name),
    ]:
        if value is not None and name != owner:
            raise ArgumentError(f"--{option} needs --family {owner}, got {name!r}")
    if name == Quantile.name:
        return Quantile() if quantile is None else Quantile(quantile)
    if name == Tweedie.name:
        if power is None:
            raise ArgumentError(f"--family {name} needs --power, from 1 to 2")
        return Tweedie(power)
    return resolve_family(name) if alpha is None else NegativeBinomial(alpha)
