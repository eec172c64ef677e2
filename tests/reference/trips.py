"""A small table with identifier, float, integer, categorical and date columns."""

import numpy as np
import pandas as pd


def make_trips(n=3000, seed=0):
    rng = np.random.default_rng(seed)
    km, minutes = rng.lognormal(size=n).round(6), rng.uniform(1, 60, n).round(4)
    zone = rng.choice(["east", "north", "west"], n, p=[0.6, 0.3, 0.1])
    fare = 3 + 2 * km + 0.1 * minutes + (zone == "west") + rng.standard_normal(n)
    return pd.DataFrame(
        {
            "id": [f"{row:06}" for row in range(n)],
            "km": km,
            "minutes": minutes,
            "seats": rng.integers(1, 5, n),
            "zone": zone,
            "day": pd.date_range("2024-01-01", periods=n, freq="h").strftime("%Y-%m-%d"),
            "fare": fare.round(4),
        }
    )


def build_model_matrix(frame):
    zones = pd.get_dummies(frame["zone"], drop_first=True).where(frame["zone"].notna(), axis=0)
    return pd.concat([frame[["km", "minutes", "seats"]], zones], axis=1).to_numpy(float)
