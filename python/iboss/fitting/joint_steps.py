"""The fit of the coefficients together with a family's free parameter, from a nearby start."""

import math

from iboss import _core
from iboss.fitting.curvature import estimate_step_correction
from iboss.fitting.dispersion import ParameterSearch, with_kernel
from iboss.fitting.newton import NewtonSolver
from iboss.fitting.objective import Objective, evaluate_gradient
from iboss.fitting.problem import SolverResult, apply_step

_MAX_JOINT_STEPS = 5
# The error of the free parameter, in standard errors, at which the joint steps end.
_MAX_JOINT_ERROR = 0.02


def solve_jointly(solver: NewtonSolver, model: _core.Model, objective: Objective) -> SolverResult:
    """Return `solver.solve`, started so near the optimum that one pass usually confirms it.

    `objective` is at `model`, and its Hessian may be an estimate.
    """
    factor = objective.factor
    if (closer := _take_joint_steps(solver, model, objective)) is not None:
        scan = ParameterSearch(solver.source).make_scan(solver.spec.family, closer)
        trial = solver.evaluate_model(closer, factor, factor, [scan])
        if trial.factor.rank == factor.rank:
            return solver.solve(closer, trial, scan)
    return solver.solve(model, solver.evaluate_model(model, factor))


def _take_joint_steps(
    solver: NewtonSolver, model: _core.Model, objective: Objective
) -> _core.Model | None:
    """Step the coefficients and the family's free parameter together, in O(np) passes.

    The two are nearly orthogonal. Losses at different parameters are not comparable, so there is no
    line search, and the result is None if the gradient exceeds its initial norm.
    """
    source, family, factor = solver.source, solver.spec.family, objective.factor
    search, root_count = ParameterSearch(source), math.sqrt(source.count_usable_rows())
    max_decrement = max(factor.compute_squared_norm(objective.negative_gradient), factor.rank)
    if solver.sample is not None:
        model = apply_step(model, estimate_step_correction(source, solver.sample, model, objective))
    model = apply_step(model, factor.solve_system(objective.negative_gradient))
    for _ in range(_MAX_JOINT_STEPS):
        scan = search.make_scan(family, model)
        gradient = evaluate_gradient(source, model, factor, [scan]).negative_gradient
        if not factor.compute_squared_norm(gradient) <= max_decrement:
            return None
        value, proposal = model.family.parameter, search.propose_value(family, model, scan)
        model = apply_step(model, factor.solve_system(gradient))
        if proposal is None:
            break
        model = with_kernel(model, family.with_parameter(proposal).observed_kernel_spec)
        # Convergence is quadratic, and a standard error is about 1 / root_count on this scale.
        if ((proposal - value) / (value + search.shift)) ** 2 * root_count <= _MAX_JOINT_ERROR:
            break
    return model
