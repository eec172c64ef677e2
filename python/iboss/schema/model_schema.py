"""The encoders of a model. A fit keeps them, so that it encodes new data in the same way."""

from collections.abc import Mapping
from typing import NamedTuple

from iboss import _core
from iboss.base.errors import DataError, format_list
from iboss.schema.encoders import ColumnEncoder, IndicatorEncoder, InterceptEncoder, StratumEncoder
from iboss.schema.role_encoders import SumEncoder
from iboss.tables import Label, LabelReplacements, TableReader


class ResponseSchema(NamedTuple):
    """The encoding of y."""

    encoder: ColumnEncoder
    labels: tuple[float, float] | None = None  # the values that the core codes as 0 and 1
    event: Label | None = None  # the label that counts as 1, for display
    is_complete: bool = False  # known to have no missing value
    classes: tuple[Label, ...] = ()  # of a family that has classes, in the order of their codes


class ModelSchema(NamedTuple):
    """One encoder for each role. It holds no data.

    With both `columns` and `formula`, rows are selected on `selection_covariates`.
    """

    covariates: ColumnEncoder
    intercept: bool
    column_names: tuple[str, ...]  # of the whole table
    has_column_names: bool
    unused_columns: Mapping[str, str]  # columns that no option names, each with the reason
    response: ResponseSchema | None = None
    selection_covariates: ColumnEncoder | None = None
    strata: ColumnEncoder | None = None
    role_encoders: Mapping[_core.Role, ColumnEncoder] = {}  # weights, offset, exposure, clusters
    formula_offset: ColumnEncoder | None = None
    default_columns: tuple[str, ...] = ()  # the covariates of a table that no argument names
    # A level to read in place of each label that only the dropped rows of the fitted data have.
    label_replacements: LabelReplacements = frozendict()

    @property
    def is_intercept_only(self) -> bool:
        """Whether the only covariate is a column of ones, in which case `intercept` is false."""
        return isinstance(self.covariates, InterceptEncoder)

    @property
    def classes(self) -> tuple[Label, ...]:
        return self.response.classes if self.response else ()

    @property
    def param_names(self) -> tuple[str, ...]:
        """The names of the coefficients. With classes, each is repeated as ``name[class]``."""
        names = ("intercept",) * self.intercept + tuple(self.covariates.term_names)
        return tuple(f"{name}[{label}]" for label in self.classes[1:] for name in names) or names

    @property
    def has_selection_encoder(self) -> bool:
        return self.selection_covariates is not None or self.strata is not None

    def find_varying_terms(self) -> list[int] | None:
        """Return the terms to select on, without those of the strata's columns, or None for all."""
        encoder = self.selection_covariates or self.covariates
        if not (isinstance(encoder, IndicatorEncoder) and isinstance(self.strata, StratumEncoder)):
            return None
        names = self.strata.levels.keys() & encoder.columns
        return (encoder.find_terms_without(names) or [0]) if names else None

    def get_role_encoders(self) -> dict[_core.Role, ColumnEncoder]:
        """Return the encoder of each role but the response, with all offsets as one."""
        encoders = dict(self.role_encoders)
        if self.formula_offset is not None:
            offsets = (self.formula_offset, encoders.get(_core.Role.offset))
            encoders[_core.Role.offset] = SumEncoder(tuple(filter(None, offsets)))
        return encoders

    def match_columns(self, reader: TableReader) -> TableReader:
        """Return `reader` under the fitted names: by name if both have names, else by position."""
        required = list(dict.fromkeys(name for name, _ in self.covariates.required_columns))
        for encoder in self.get_role_encoders().values():
            names = (name for name, _ in encoder.required_columns if name in self.column_names)
            required += [name for name in dict.fromkeys(names) if name not in required]
        if not required or (self.has_column_names and reader.has_column_names):
            for name in required:
                reader.resolve_column("the fit", name)
            return reader
        column_count = len(reader.column_names)
        has_only_covariates = column_count == len(required)
        if column_count == len(self.column_names) and not (
            self.has_column_names and has_only_covariates
        ):
            return reader.with_column_names(self.column_names)
        if has_only_covariates:
            return reader.with_column_names(required)
        raise DataError(
            f"the fit uses {len(required)} columns ({format_list(required)}), "
            f"but data has {column_count}"
        )
