"""The functions that an expression may call. docs/lesson-format.md lists them."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subpixel.errors import InputError
from subpixel.lessons.values import Series, Value, aligned, as_series, as_whole, plain

_MOST_DIGITS = 12


def _true_frames(condition: Value) -> NDArray[np.intp]:
    series = as_series(condition)
    return np.flatnonzero(series.values) + series.first_frame


def _filled(value: Value) -> NDArray[Any]:
    """For a function that has no honest answer about no frames at all."""
    values = as_series(value).values
    if not len(values):
        raise InputError("there are no values", mend="Check the frames that are chosen.")
    return values


def _never(when: str = "") -> InputError:
    return InputError(f"it never happens{when}", mend="Check the condition, and the run's presses.")


def first(condition: Value, after: Value = -1) -> Value:
    frames, moment = _true_frames(condition), as_whole(after)
    if not len(frames := frames[frames > moment]):
        raise _never(f" after frame {moment}" if moment >= 0 else "")
    return int(frames[0])


def last(condition: Value) -> Value:
    if not len(frames := _true_frames(condition)):
        raise _never()
    return int(frames[-1])


def _extreme(choose: np.ufunc) -> Callable[..., Value]:
    def extreme(value: Value, *others: Value) -> Value:
        if not others:
            return plain(choose.reduce(_filled(value)))
        arrays, first_frame = aligned(value, *others)
        return plain(reduce(choose, arrays), first_frame)

    return extreme


def _each(function: Callable[[NDArray[Any]], NDArray[Any]], value: Value) -> Value:
    if isinstance(value, tuple):
        return tuple(_each(function, part) for part in value)
    (array,), first_frame = aligned(value)
    return plain(function(array.astype(float)), first_frame)


def rounded(value: Value, digits: Value = 0) -> Value:
    if abs(places := as_whole(digits)) > _MOST_DIGITS:
        raise InputError(f"cannot keep {places} digits", mend=f"Keep {_MOST_DIGITS} at most.")
    return _each(lambda array: np.round(array, places), value)


def before(value: Value) -> Series:
    series = as_series(value)
    return Series(np.concatenate([series.values[:1], series.values[:-1]]), series.first_frame)


def change(value: Value) -> Value:
    series = as_series(value)
    return plain(series.values.astype(float) - before(series).values, series.first_frame)


def rises(condition: Value) -> Value:
    series = as_series(condition)
    return Series((series.values != 0) & (before(series).values == 0), series.first_frame)


def where(value: Value, condition: Value) -> Value:
    (values, chosen), _ = aligned(as_series(value), as_series(condition))
    return Series(values[chosen != 0])


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "count": lambda condition: len(_true_frames(condition)),
    "first": first,
    "last": last,
    "max": _extreme(np.maximum),
    "min": _extreme(np.minimum),
    "sum": lambda series: plain(as_series(series).values.sum()),
    "any": lambda condition: bool(as_series(condition).values.any()),
    "all": lambda condition: bool(_filled(condition).all()),
    "abs": lambda value: _each(np.abs, value),
    "floor": lambda value: _each(np.floor, value),
    "round": rounded,
    "start": lambda series: plain(_filled(series)[0]),
    "end": lambda series: plain(_filled(series)[-1]),
    "change": change,
    "before": before,
    "rises": rises,
    "where": where,
    "gaps": lambda condition: plain(np.diff(_true_frames(condition))),
    "distinct": lambda series: tuple(map(plain, np.unique(as_series(series).values))),
}
