"""Numerical loops that numba compiles. It is slow to import, so that waits for the first call."""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit`, releasing the GIL and keeping the machine code between runs."""

    def wrap(function: Function) -> Function:
        return cast(Function, _Loop(function, {"nogil": True, "cache": True} | options))

    return wrap


class _Loop:
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        update_wrapper(self, function)
        self._function, self._options = function, options

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self._dispatcher(*arguments, **named)

    def __getattr__(self, name: str) -> Any:
        """What numba asks of a loop that another loop calls."""
        if name not in ("_numba_type_", "targetoptions", "py_func"):
            raise AttributeError(name)
        return getattr(self._dispatcher, name)

    @cached_property
    def _dispatcher(self) -> Any:
        import numba

        try:
            return numba.njit(**self._options)(self._function)
        except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
            return numba.njit(**self._options | {"cache": False})(self._function)
