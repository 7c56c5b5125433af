"""The calls to the readers of Stata, SPSS, MATLAB and NumPy files. They run in a child process."""

import io
import re
from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from logitscope.engine.base.messages import InputError
from logitscope.engine.tables.layout import check_size


class Frame(NamedTuple):
    names: list[str]  # none for a bare matrix
    columns: list[NDArray[Any]]  # of numbers, or of cells


Frames = dict[str, Frame]
_NO_ANSWER = re.compile(r"(?i)missing|refus|know|no answer|not app|\b(?:dk|n/?a|iap)\b")


def frames(kind: str, data: bytes) -> Frames:
    try:
        return READERS[kind][1](data)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # the readers have no one kind of error
        raise InputError(
            "The {kind} file cannot be read: {cause}", kind=kind, cause=str(error)
        ) from None


def _stata(data: bytes) -> Frames:
    import pyreadstat

    return _labelled(pyreadstat.read_dta, data)


def _spss(data: bytes) -> Frames:
    import pyreadstat

    return _labelled(pyreadstat.read_sav, data)


def _labelled(read: Callable[..., Any], data: bytes) -> Frames:
    """Values come as their labels, and those that the file declares missing as gaps."""
    columns, about = read(io.BytesIO(data), output_format="dict")
    cells = []
    for name, values in columns.items():
        labels = about.variable_value_labels.get(name, {})
        # A scale with only its ends labelled, or an age with "89 or older", is still a number.
        if any(isinstance(each, int | float) and each not in labels for each in values):
            labels = {code: None for code, text in labels.items() if _NO_ANSWER.search(text)}
        cells.append(_column(np.array([labels.get(each, each) for each in values], dtype=object)))
    return {"": Frame(list(columns), cells)}


def _matlab(data: bytes) -> Frames:
    from scipy.io import loadmat

    stream: Any = io.BytesIO(data)  # SciPy takes one, though its type stubs do not say so
    found: dict[str, Any] = loadmat(stream, squeeze_me=True)
    arrays = {
        name: np.asarray(each.toarray() if hasattr(each, "toarray") else each)
        for name, each in found.items()
        if not name.startswith("__")
    }
    return _paired({name: each for name, each in arrays.items() if not each.dtype.names})


def _numpy(data: bytes) -> Frames:
    try:
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        arrays = {"X": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except ValueError as error:
        if "pickle" not in str(error):
            raise
        raise InputError(
            "The array holds Python objects, and loading those can run code. Save it as numbers "
            "or text."
        ) from None
    if len(arrays) == 1:
        (array,) = arrays.values()
        if array.dtype.names:
            return _paired({name: array[name] for name in array.dtype.names})
        return {"": Frame([], _columns(array))}
    return _paired(arrays)


def _paired(arrays: dict[str, NDArray[Any]]) -> Frames:
    """Each matrix, with the vector of its length whose name is most like its own: X with y, and
    Xtest with ytest. Without a matrix, the vectors are the columns."""
    arrays = {name: np.squeeze(each) for name, each in arrays.items() if each.size > 1}
    vectors = {name: each for name, each in arrays.items() if each.ndim == 1}
    tables: Frames = {}
    for name, matrix in sorted(arrays.items(), key=lambda item: -item[1].size):
        if matrix.ndim == 1:
            continue
        if matrix.ndim == 2 and len(matrix) not in map(len, vectors.values()):
            matrix = matrix.T if matrix.shape[1] in map(len, vectors.values()) else matrix
        fitting = [other for other, vector in vectors.items() if len(vector) == len(matrix)]
        columns = _columns(matrix)
        if not fitting:
            tables[name] = Frame([], columns)
            continue
        labels = max(fitting, key=lambda other: SequenceMatcher(a=name, b=other).ratio())
        names = [f"x{number}" for number in range(1, len(columns) + 1)]
        tables[name] = Frame([*names, "y"], [*columns, _column(vectors[labels])])
    if not tables and vectors:
        ((length, _),) = Counter(map(len, vectors.values())).most_common(1)
        alike = {name: each for name, each in vectors.items() if len(each) == length}
        tables[""] = Frame(list(alike), [*map(_column, alike.values())])
    if not tables:
        raise InputError("The file holds no array that could be a table.")
    return tables


def _columns(matrix: NDArray[Any]) -> list[NDArray[Any]]:
    """A stack of images has a column for each pixel."""
    matrix = np.atleast_1d(matrix)
    check_size(len(matrix), matrix[:1].size)
    return [_column(column) for column in matrix.reshape(len(matrix), -1).T]


def _column(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind in "biuf":
        return values.astype(float)
    cells = [
        each.decode(errors="replace") if isinstance(each, bytes) else each
        for each in values.tolist()
    ]
    if all(each is None or isinstance(each, int | float) for each in cells):
        return np.array(cells, dtype=float)
    return np.array(["" if each is None else str(each) for each in cells], dtype=object)


READERS: dict[str, tuple[re.Pattern[bytes], Callable[[bytes], Frames]]] = {
    "Stata": (re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"), _stata),
    "SPSS": (re.compile(rb"\$FL[23]"), _spss),
    "MATLAB": (re.compile(rb"MATLAB 5\.0"), _matlab),
    "NumPy": (re.compile(rb"\x93NUMPY|PK\x03\x04(?s:.){26}[^\0]*?\.npy"), _numpy),
}
