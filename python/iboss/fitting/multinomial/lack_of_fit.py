"""The lack-of-fit test of a multinomial model."""

import numpy as np

from iboss.base.errors import DataError
from iboss.fitting.lack_of_fit import compute_lack_of_fit_pvalue
from iboss.fitting.multinomial.rows import attach_classes
from iboss.fitting.newton import solve_newton
from iboss.fitting.problem import Estimate, RegressionSpec
from iboss.sources import RowSample


def compute_class_lack_of_fit_pvalue(sample: RowSample, spec: RegressionSpec) -> float:
    """Test each class against the most frequent one, with a Bonferroni correction.

    If the model is true, the rows of any two classes follow a binomial model.
    """
    classes, counts = np.unique(sample.y, return_counts=True)
    reference, pvalues = classes[counts.argmax()], []
    for label in classes[classes != reference]:
        rows = sample.select_rows(np.flatnonzero(np.isin(sample.y, (reference, label))))
        rows = attach_classes(rows, (rows.y == label).astype(np.float64), 2)
        try:
            result = solve_newton(rows, spec)
        except DataError:
            continue  # a pair without an estimate gives no evidence
        if isinstance(result, Estimate):
            pvalues.append(compute_lack_of_fit_pvalue(rows, result))
    return min(len(pvalues) * min(pvalues), 1.0) if pvalues else 1.0
