"""What all tables share: the ways to a data frame."""

from abc import ABC, abstractmethod
from difflib import get_close_matches
from importlib import import_module
from typing import Any


class Tabular(ABC):
    @property
    @abstractmethod
    def columns(self) -> list[str]:
        """The names that `table["column"]` takes, and that a data frame gets."""

    @abstractmethod
    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Arrow's stream protocol, by which polars, pyarrow and DuckDB take the table."""

    def to_polars(self) -> Any:
        """A `polars.DataFrame`. Needs polars."""
        return import_module("polars").DataFrame(self)

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame`. Needs pandas and pyarrow."""
        return import_module("pyarrow").table(self).to_pandas()

    def _place_of(self, column: str) -> int:
        if column not in self.columns:
            nearest = get_close_matches(column, self.columns, n=1)
            hint = f"; did you mean {nearest[0]!r}?" if nearest else f" among {self.columns}"
            raise KeyError(f"no column {column!r}{hint}")
        return self.columns.index(column)
