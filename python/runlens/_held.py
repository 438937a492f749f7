"""What stands on the library's memory cannot leave its process."""

from typing import NoReturn, Self


class HeldNatively:
    """Such an object never changes, so it is its own copy."""

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            f"a {type(self).__name__} cannot be pickled; keep its tables, its to_dict(), "
            "or a report's save()"
        )
