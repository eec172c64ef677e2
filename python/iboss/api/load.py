"""`load`."""

from collections.abc import Callable
from typing import Any

from iboss.base.errors import DataError, TooLargeError
from iboss.base.types import FilePath
from iboss.base.validation import check_bool
from iboss.results import Fit, LassoFit, Subdata
from iboss.results.consistency import check_fit, check_lasso_fit, check_subdata
lazy from iboss.api.incremental import IncrementalSelector, load_selector
lazy from iboss.results.serialization.document import check_path, read_document
lazy from iboss.results.serialization.records import RecordDecoder, UntrustedFormulaError

_FORMATS: dict[str, tuple[type[Fit | LassoFit | Subdata], Callable[[Any], None]]] = {
    Fit._format_name: (Fit, check_fit),
    LassoFit._format_name: (LassoFit, check_lasso_fit),
    Subdata._format_name: (Subdata, check_subdata),
}


def load(path: FilePath, trusted: bool = False) -> Fit | LassoFit | Subdata | IncrementalSelector:
    """Load a result that its ``save`` method wrote, in this release or an earlier one.

    Parameters
    ----------
    path : str or path
    trusted : bool
        Accept a formula with terms outside the list of safe ones. `predict` evaluates them as
        Python code, so pass this only for a file whose origin you trust.

    Returns
    -------
    Fit, LassoFit, Subdata or IncrementalSelector

    Raises
    ------
    DataError
        If the file is damaged, has a later version of the format, or needs `trusted`.

    Examples
    --------
    >>> import pathlib, tempfile, iboss
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = pathlib.Path(directory, "model.json")
    ...     iboss.fit_full([0, 1, 2], [1, 3, 5]).save(path)
    ...     iboss.load(path).predict([10])
    array([21.])
    """
    path, decoder = check_path(path), RecordDecoder(check_bool("trusted", trusted))
    if _is_zip_archive(path):
        return load_selector(path)
    format_name, content = read_document(path)
    if format_name not in _FORMATS:
        raise DataError(f"{path!r} has the format {format_name!r}, which this release cannot read")
    result_type, check_consistency = _FORMATS[format_name]
    try:
        result = decoder.decode_record(content, result_type)
        check_consistency(result)
    except UntrustedFormulaError as error:
        raise DataError(
            f"{path!r} has a formula that could run arbitrary code: {error}; if you trust the "
            "file's origin, pass trusted=True (--trusted)"
        ) from None
    except TooLargeError:
        raise
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        location = f"in {'.'.join(decoder.keys)}, " if decoder.keys else ""
        raise DataError(f"{path!r} is not a valid {format_name}: {location}{error}") from None
    return result


def _is_zip_archive(path: str) -> bool:
    """Test the signature, so that a truncated archive is reported as a damaged selector."""
    with open(path, "rb") as file:
        return file.read(2) == b"PK"
