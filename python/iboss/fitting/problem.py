"""The input and the output of a solver."""

from typing import NamedTuple

from iboss import _core
from iboss.base.types import FloatArray
from iboss.families import Family
from iboss.fitting.whitening import InformationFactor


class RegressionSpec(NamedTuple):
    """The regression to fit. `penalty` has a ridge weight for each of the p + 1 terms."""

    family: Family
    intercept: bool
    penalty: FloatArray | None = None


class Estimate(NamedTuple):
    """Coefficients, with the information and the deviance of the rows that they were fitted on."""

    family: Family
    params: FloatArray  # (p + 1,): the intercept first, and zero for a term that is not estimable
    factor: InformationFactor
    deviance: float
    row_count: int
    pearson_sum: float | None = None  # see `add_pearson_sum`
    # The factor's information is the Hessian times this: for a quantile, 1 / the residual density.
    sparsity: float = 1.0

    @property
    def residual_df(self) -> float:
        df = self.factor.observation_count - self.factor.rank
        return int(df) if df.is_integer() else df

    @property
    def residual_sum(self) -> float:
        """The numerator of the dispersion."""
        return self.deviance if self.pearson_sum is None else self.pearson_sum

    def estimate_dispersion(self) -> tuple[float, float]:
        """Return the dispersion and its degrees of freedom."""
        return self.family.estimate_dispersion(self.residual_sum, self.residual_df)

    @property
    def model(self) -> _core.Model:
        return make_centered_model(self.family, self.params, self.factor.center, is_observed=True)


class Separation(NamedTuple):
    """Proof that no finite estimate exists: the loss never increases along these coefficients."""

    direction: _core.Model


type SolverResult = Estimate | Separation


def make_centered_model(
    family: Family, params: FloatArray, center: FloatArray, is_observed: bool = False
) -> _core.Model:
    """Convert (p + 1,) coefficients of (1, x) into a model of (1, x - center).

    Solvers and sandwiches use the observed information, and selection the expected one.
    """
    coefficients = uncenter_coefficients(params, -center)
    kernel_spec = family.observed_kernel_spec if is_observed else family.kernel_spec
    return _core.Model(kernel_spec, center, coefficients)


def uncenter_coefficients(coefficients: FloatArray, center: FloatArray) -> FloatArray:
    """Convert (p + 1,) coefficients of (1, x - center) into those of (1, x), in each predictor."""
    params = coefficients.copy()
    size = len(center) + 1
    for start in range(0, len(params), size):
        params[start] -= params[start + 1 : start + size] @ center
    return params


def get_params(model: _core.Model) -> FloatArray:
    return uncenter_coefficients(model.coefficients, model.center)


def apply_step(model: _core.Model, step: FloatArray) -> _core.Model:
    return _core.Model(model.family, model.center, model.coefficients + step)
