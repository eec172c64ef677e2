"""Immutability for results that hold arrays."""

import numpy as np


class Frozen:
    """A base for frozen dataclasses that makes their arrays read-only, after unpickling too."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self.__post_init__()
