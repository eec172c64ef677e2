"""The `save` method of results."""

from typing import IO, ClassVar

from iboss.base.types import FilePath
from iboss.results.frozen import Frozen
lazy from iboss.base.atomic_file import open_atomic_file
lazy from iboss.results.serialization.document import check_path, write_document


class Savable(Frozen):
    """A base for results whose fields are saved as JSON."""

    _format_name: ClassVar[str]

    def save(self, path: FilePath) -> None:
        """Write a JSON file that `iboss.load` reads, in this release and every later one.

        Parameters
        ----------
        path : str or path
            An existing file is replaced atomically.

        Examples
        --------
        >>> import pathlib, tempfile, iboss
        >>> with tempfile.TemporaryDirectory() as directory:
        ...     path = pathlib.Path(directory, "rows.json")
        ...     iboss.select([5, 1, 9, 4], k=2).save(path)
        ...     iboss.load(path).indices
        array([1, 2])
        """
        with open_atomic_file(check_path(path)) as stream:
            self._write_json(stream)

    def _write_json(self, stream: IO[bytes]) -> None:
        write_document(stream, self._format_name, self)
