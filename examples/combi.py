"""libcombi from Python, through ctypes. Copy this file beside your own.

>>> combi = Combi()
>>> combi("W(100) mod 1e9+7")
384777056
>>> combi("trees(n) = binom(2n, n)/(n + 1)")
>>> combi("[trees(k) for k in 0..n]", n=5)
[1, 1, 2, 5, 14, 42]
>>> combi("[harmonic(4) - x, sum(v) > 5]", x=Fraction(-1, 2), v=[1, 2, 3])
[Fraction(31, 12), True]
>>> import math
>>> combi("5000!") == math.factorial(5000)
True
>>> combi("approx(100!, 6)"), combi("nim(1, 1)")
(Decimal('9.33262E+157'), 'second player wins (nim-sum 0)')
>>> try:
...     combi("1 +* 2")
... except CombiError as error:
...     error.status, error.line, error.column
(2, 1, 4)
"""
from __future__ import annotations

import ctypes
import ctypes.util
import json
import re
import weakref
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_void_p
from decimal import Decimal
from fractions import Fraction
from typing import Union

Argument = Union[bool, int, Fraction, list["Argument"]]
Result = Union[bool, int, Fraction, Decimal, str, list["Result"]]

_library = ctypes.CDLL(ctypes.util.find_library("combi") or "libcombi.so.0")
_library.combi_new.restype = c_void_p
for _name, _result, _more in [
    ("free", None, []),
    ("eval_json", c_int, [POINTER(c_char_p), c_char_p]),
    ("error", c_char_p, []),
    ("error_hint", c_char_p, []),
    ("error_line", c_size_t, []),
    ("error_column", c_size_t, []),
]:
    _function = getattr(_library, "combi_" + _name)
    _function.restype, _function.argtypes = _result, [c_void_p, *_more]


class CombiError(Exception):
    """A failure, with a status as in libcombi(3)."""

    def __init__(self, status: int, context: int) -> None:
        super().__init__(_library.combi_error(context).decode())
        self.status = status
        self.hint: str = _library.combi_error_hint(context).decode()
        self.line: int = _library.combi_error_line(context)
        self.column: int = _library.combi_error_column(context)


def _integer(digits: str) -> int:
    """In halves, since int() refuses long numbers, and is slow on them."""
    if digits[0] == "-":
        return -_integer(digits[1:])
    if len(digits) <= 600:
        return int(digits)
    low = len(digits) // 2
    return _integer(digits[:-low]) * 10**low + _integer(digits[-low:])


def _read(item: Result) -> Result:
    if isinstance(item, list):
        return [_read(each) for each in item]
    if not isinstance(item, str):
        return item
    if exact := re.fullmatch(r"(-?\d+)(?:/(\d+))?", item):
        top = _integer(exact[1])
        return Fraction(top, _integer(exact[2])) if exact[2] else top
    # A longer exponent is past what Decimal holds, and stays as text.
    if re.fullmatch(r"-?\d+(\.\d+)?(e-?\d{1,17})?", item):
        return Decimal(item)
    return item


def _write(value: Argument) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return "[" + ", ".join(map(_write, value)) + "]"
    return f"{value.numerator:#x}/{value.denominator:#x}"


class Combi:
    """Holds definitions. One thread may use it at a time."""

    def __init__(self) -> None:
        self._context = _library.combi_new()
        weakref.finalize(self, _library.combi_free, self._context)

    def results(self, program: str, /, **values: Argument) -> list[Result]:
        """Binds the variables, runs the program, and gives all its results."""
        if "\0" in program:
            raise ValueError("the program holds a null character")
        for name, value in values.items():
            self.results(f"{name} = {_write(value)}")
        text = c_char_p()
        status = _library.combi_eval_json(
            self._context, byref(text), program.encode())
        if status != 0:
            raise CombiError(status, self._context)
        return [_read(item) for item in json.loads(text.value or "")]

    def __call__(self, program: str, /, **values: Argument) -> Result | None:
        """The same, but gives the last result, if there is one."""
        return (self.results(program, **values) or [None])[-1]
