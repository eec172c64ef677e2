"""Logistic regression."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from iboss.base.errors import DataError, format_list
from iboss.families.family import Family, ResponseRange


def make_label_count_error(labels: Sequence[object]) -> DataError:
    return DataError(
        f"a binomial response needs exactly two values, but y has {len(labels)}: "
        + format_list(labels)
    )


@dataclass(frozen=True)
class Binomial(Family):
    """Logit link, with loss log(1 + exp(eta)) - y eta.

    The greater of two values is the event. With weights, y may be a proportion.
    """

    name = "binomial"
    title = "Logistic"
    can_separate = can_separate_completely = True

    def validate_response(self, response: ResponseRange) -> tuple[float, float] | None:
        if (
            response.may_be_proportion
            and 0 <= response.minimum <= response.maximum <= 1
            and response.maximum > 0
            and response.minimum < 1
        ):
            return None  # proportions, with the numbers of trials as weights
        if response.minimum == response.maximum:
            raise make_label_count_error([f"{response.minimum:g}"])
        return response.minimum, response.maximum

    def check_accepts_labels(self, column_name: str) -> None:
        pass

    def compute_null_intercept(self, mean: float, floor: float) -> float:
        mean = max(mean, floor)
        return math.log(mean / max(1 - mean, floor))

    def count_rare_outcomes(self, nonzero_count: int, row_count: int) -> int:
        return min(nonzero_count, row_count - nonzero_count)

    def compute_optimal_predictor(self, term_count: int) -> float:
        """Maximize c^2 information(c)^term_count: bisect c decay(c) = 2 / term_count."""
        low, high = 0.0, 3.0
        for _ in range(50):
            middle = (low + high) / 2
            is_below = middle * self._compute_information_decay(middle) < 2 / term_count
            low, high = (middle, high) if is_below else (low, middle)
        return high

    def _compute_information_decay(self, predictor: float) -> float:
        """Return the negative derivative of the log information."""
        return math.tanh(predictor / 2)
