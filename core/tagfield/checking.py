"""Holding the Python interface to its promise: bad input raises `TagfieldError` and no other."""

import inspect
import os
import reprlib
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

import numpy as np

from tagfield.errors import TagfieldError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Class = TypeVar("Class", bound=type)

_ACCEPTED: dict[Any, tuple[Any, str]] = {
    str: (str, "text"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    bool: ((Integral, np.bool_), "True or False"),
    NoneType: (NoneType, "None"),
    os.PathLike: (os.PathLike, "a path"),
}
"""By annotation: the types that pass for it, NumPy's among them, and what to call it."""


class _Mismatch(Exception):
    pass


def checked(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Checks the arguments against their annotations, and explains failures of files and text."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*positional: Arguments.args, **named: Arguments.kwargs) -> Result:
        bound = signature.bind(*positional, **named)
        for name, value in bound.arguments.items():
            bound.arguments[name] = _argument(signature.parameters[name], value)
        try:
            return function(*bound.args, **bound.kwargs)
        except FileNotFoundError as error:
            raise TagfieldError(f"{error}. Has it been moved, or its drive unplugged?") from error
        except (OSError, sqlite3.OperationalError, UnicodeError) as error:
            raise TagfieldError(str(error)) from error

    return call


def checked_methods(cls: Class) -> Class:
    """`checked` on every public method, so that a new one cannot be forgotten."""
    for name, member in list(vars(cls).items()):
        if inspect.isfunction(member) and not name.startswith("_"):
            setattr(cls, name, checked(member))
    return cls


def _argument(parameter: inspect.Parameter, value: Any) -> Any:
    if parameter.kind is parameter.VAR_POSITIONAL:
        one = parameter.replace(kind=parameter.POSITIONAL_ONLY)
        return tuple(_argument(one, each) for each in value)
    if parameter.kind is parameter.VAR_KEYWORD or parameter.annotation in (parameter.empty, Any):
        return value
    try:
        return _conformed(value, parameter.annotation)
    except _Mismatch:
        wanted, given = _in_words(parameter.annotation), reprlib.repr(value)
        raise TagfieldError(f"`{parameter.name}` must be {wanted}, not {given}.") from None


def _conformed(value: Any, annotation: Any) -> Any:
    """`value`, with an iterable made a list, since checking uses it up."""
    origin = get_origin(annotation) or annotation
    if origin in (Union, UnionType):
        for option in get_args(annotation):
            with suppress(_Mismatch):
                return _conformed(value, option)
        raise _Mismatch
    if origin in (Iterable, Sequence):
        if isinstance(value, str | bytes) or not np.iterable(value):
            raise _Mismatch
        return [_conformed(each, get_args(annotation)[0]) for each in value]
    if origin is dict and isinstance(value, dict) and get_args(annotation):
        keys, values = get_args(annotation)
        return {_conformed(key, keys): _conformed(each, values) for key, each in value.items()}
    accepted = _ACCEPTED[origin][0] if origin in _ACCEPTED else origin
    if isinstance(accepted, type | tuple) and not isinstance(value, accepted):
        raise _Mismatch
    if isinstance(value, str | os.PathLike):
        if not isinstance(text := os.fspath(value), str):
            raise _Mismatch
        if "\0" in text:
            raise TagfieldError(f"{reprlib.repr(text)} holds a null character.")
    return value


def _in_words(annotation: Any) -> str:
    origin = get_origin(annotation) or annotation
    if origin in (Union, UnionType):
        return " or ".join(map(_in_words, get_args(annotation)))
    if origin in (Iterable, Sequence):
        return f"a list of {_in_words(get_args(annotation)[0])}"
    return _ACCEPTED[origin][1] if origin in _ACCEPTED else f"a {origin.__name__}"
