"""Reads Parquet files through pyarrow, which comes with the extra `parquet`."""

from collections.abc import Collection, Iterator
from typing import Any

from site_builder.core.problems import ContentError, Problems
from site_builder.tables import limits
from site_builder.tables.formats.base import TableFile
from site_builder.tables.formats.content import damaged
from site_builder.tables.formats.frames import NO_LINES, grid_of_records
from site_builder.tables.grid import Grid

_BATCH = 4096
# pandas' name for an index that has none. It is stored last, and is read first, as in pandas' CSV.
_INDEX = "__index_level_0__"


class ParquetFile(TableFile):
    """A Parquet file, read like JSON Lines: a struct gives columns, and rows count from 1."""

    def grid(self, problems: Problems, known: Collection[str]) -> Grid:
        blank = Grid(self.name, "Parquet", self.start, {}, NO_LINES)
        return grid_of_records(enumerate(self._rows(), 1), blank, problems, known)

    def _rows(self) -> Iterator[dict[str, Any]]:
        try:
            import pyarrow.parquet
        except ImportError:
            hint = 'run `pip install ".[parquet]"` in a clone of Judgeboard, or save the table as CSV'
            raise ContentError.at(self.start, "Parquet needs pyarrow, which is not installed", hint) from None
        try:
            with self.content.open() as stream:
                file = pyarrow.parquet.ParquetFile(stream)
                self._check_size(file.metadata)
                for batch in file.iter_batches(_BATCH):
                    for row in batch.to_pylist():
                        yield {"": row.pop(_INDEX), **row} if _INDEX in row else row
        except MemoryError:
            raise
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
            raise damaged(self.start, "Parquet file") from None

    def _check_size(self, metadata: Any) -> None:
        if metadata.num_rows > limits.MAX_VOTES:
            raise limits.too_many_votes(self.start)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        if sum(group.total_byte_size for group in groups) > limits.MAX_BYTES:
            raise limits.too_large(self.start, "unpacked, the table")
