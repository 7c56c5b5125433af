"""LIBSVM's text: a label, and then number:value for each feature that is not 0."""

import io
import re

from logitscope.engine.base.messages import InputError
from logitscope.engine.tables.formats.binary import Frame, Frames
from logitscope.engine.tables.layout import check_size

# Rows of comments, or of labels alone, may come first.
OPENING = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s*+(?:#[^\n]*+|[-+]?[\d.]++[ \t\r]*+)\n){0,20}\s*+"
    rb"[-+]?[\d.]++(?:[ \t]++qid:\d++)?(?:[ \t]++(?:0|[1-9]\d*+):[-+.\deE]++)++"
    rb"[ \t\r]*+(?:#[^\n]*+)?(?:\n|$)"
)


def libsvm_frames(data: bytes) -> Frames:
    from sklearn.datasets import load_svmlight_file  # slow to import

    try:
        X, y = load_svmlight_file(io.BytesIO(data.removeprefix(b"\xef\xbb\xbf")))
    except (ValueError, OverflowError) as error:
        raise InputError(
            "The {kind} file cannot be read: {cause}", kind="LIBSVM", cause=str(error)
        ) from None
    check_size(*X.shape)
    names = [f"x{number}" for number in range(1, X.shape[1] + 1)]
    return {"": Frame([*names, "y"], [*X.T.toarray(), y])}
