"""Writing PNG and GIF files from plain pixels."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from logitscope.engine.files import replacing
from logitscope.engine.jobs import Job

if TYPE_CHECKING:
    from PIL import Image

_FRAME_MS = 80
_LAST_FRAME_MS = 1500


class Pixels(NamedTuple):
    width: int
    height: int
    data: bytes  # blue, green, red and a spare byte for each, as Qt holds them

    def picture(self) -> "Image.Image":
        from PIL import Image  # which only an export needs

        return Image.frombuffer("RGB", (self.width, self.height), self.data, "raw", "BGRX", 0, 1)


def write_bytes(path: Path, content: bytes) -> Job[None]:
    with replacing(path) as file:
        file.write(content)
        yield None  # the last chance to cancel


def write_png(path: Path, pixels: Pixels) -> Job[None]:
    with replacing(path) as file:
        pixels.picture().save(file, "PNG")
        yield None


def _in_255_colours(frame: Pixels) -> "Image.Image":
    """Pillow's quick methods stripe pale shading, so its slow one sees the distinct colours."""
    pixels = np.frombuffer(frame.data, np.uint32)
    colours, places, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    votes = np.sqrt(counts).astype(int)  # by the root, so that thin lines keep their colours
    ballot = (
        Pixels(int(votes.sum()), 1, np.repeat(colours, votes).tobytes()).picture().quantize(255)
    )
    indices = np.asarray(ballot)[0, votes.cumsum() - 1]
    picture = ballot.resize((frame.width, frame.height))
    picture.frombytes(indices[places].tobytes())
    return picture


def write_gif(path: Path, frames: list[Pixels]) -> Job[None]:
    pictures = []
    for frame in frames:
        pictures.append(_in_255_colours(frame))
        yield 0.5 + 0.45 * len(pictures) / len(frames)
    durations = [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    with replacing(path) as file:
        pictures[0].save(
            file, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
        )
        yield None
