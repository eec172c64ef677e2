"""The efficiency, time and accuracy of each case of a comparison."""

from collections.abc import Callable, Sequence

import numpy as np

from iboss.base.types import FloatArray
from iboss.comparison.experiment import Case, Experiment
from iboss.comparison.result import Outcome
from iboss.methods.distance import make_distance_meter
from iboss.results import Fit


def _compute_accuracy(
    full_fit: Fit, fits: Sequence[Fit], excess_losses: FloatArray
) -> dict[str, float]:
    """Return distance, mse, excess and coverage. `excess_losses` has shape (len(fits),)."""
    if not fits:
        return {}
    slopes = full_fit._slope_terms
    coef = full_fit.params[slopes]
    differences = np.array([fit.params[slopes] for fit in fits]) - coef
    intervals = np.array([fit.conf_int()[slopes] for fit in fits])
    is_estimated = ~np.isnan(differences)  # a bootstrap sample can omit a rare level
    with np.errstate(all="ignore"):
        is_covered = (intervals[..., 0] <= coef) & (coef <= intervals[..., 1])
        z_scores = (differences / full_fit.stderr[slopes])[is_estimated]
        return {
            "distance": float(np.sqrt(np.sum(z_scores**2) / is_estimated.sum())),
            "mse": float(np.sum(differences[is_estimated] ** 2) / len(fits)),
            "excess": float(np.median(excess_losses)),
            "coverage": float(is_covered.sum() / is_estimated.sum()),
        }


def measure_cases(
    experiment: Experiment,
    cases: Sequence[Case],
    repeat_count: int,
    seed: int,
    report_progress: Callable[[float], None],
) -> list[Outcome]:
    """Run each case on the original data and, with a response, on `repeat_count` resamples."""
    rng, completed_count = np.random.default_rng(seed), 0
    run_count = len(cases) * (1 + repeat_count * experiment.has_response)
    full_fit = experiment.fit_all_rows() if experiment.has_response else None
    params = (
        np.zeros(experiment.source.covariate_count + 1)
        if full_fit is None
        else full_fit._get_full_params()
    )
    certifiers = {k: experiment.make_certifier(k, params) for k in {case.k for case in cases}}
    meter = None if experiment.has_response else make_distance_meter(experiment.source, seed)
    metrics: dict[Case, dict[str, float]] = {}
    for case in cases:
        rows, seconds = experiment.time_selection(case, seed)
        efficiency = np.nan if rows is None else certifiers[case.k](rows)
        metrics[case] = {"efficiency": efficiency, "seconds": seconds}
        if meter is not None and rows is not None:
            metrics[case]["energy"] = meter.measure_sample(experiment.source.fetch_rows(rows))
        completed_count += 1
        report_progress(completed_count / run_count)

    if full_fit is not None:
        fits: dict[Case, list[Fit]] = {case: [] for case in cases}
        for _ in range(repeat_count):
            arguments, repeat_seed = experiment.draw_bootstrap_sample(rng), int(rng.integers(2**48))
            for case in cases:
                fit = experiment.try_fit(case, arguments, repeat_seed)
                if fit and fit.classes != full_fit.classes:
                    experiment.errors[case].append("a bootstrap sample has no row of some class")
                elif fit:
                    fits[case].append(fit)
                completed_count += 1
                report_progress(completed_count / run_count)
        losses = experiment.compute_excess_losses(full_fit, [*fits[case] for case in cases])
        split_indices = np.cumsum([len(fits[case]) for case in cases])[:-1]
        for case, case_losses in zip(cases, np.split(losses, split_indices), strict=True):
            metrics[case] |= _compute_accuracy(full_fit, fits[case], case_losses)
    return [
        Outcome(case.label, case.k, **metrics[case], failures=len(experiment.errors[case]))
        for case in cases
    ]
