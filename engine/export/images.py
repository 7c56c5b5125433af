"""Writing PNG and GIF files from plain pixels."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from logitscope.engine.base.arrays import Indices
from logitscope.engine.base.files import replacing
from logitscope.engine.base.jobs import Job

if TYPE_CHECKING:
    from PIL import Image

_FRAME_MS = 140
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
    """In two passes. Any one of Pillow's methods either stripes the shading, which then looks like
    contours, or loses the legend's colours."""
    from PIL import Image

    pixels = np.frombuffer(frame.data, np.uint32)
    colours, places, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    # Weighted by the root of their counts, so that the background does not take the palette.
    indices, palette = _quantised(
        colours, np.sqrt(counts).astype(int), 180, Image.Quantize.MEDIANCUT
    )
    # The rest of the palette goes to the rare colours that this has served badly: a legend's.
    exact = colours.view(np.uint8).reshape(-1, 4)[:, 2::-1].astype(int)
    missed = np.flatnonzero(np.abs(palette[indices] - exact).max(axis=1) > 12)
    if len(missed):
        more, extra = _quantised(
            colours[missed], np.ones_like(missed), 75, Image.Quantize.MAXCOVERAGE
        )
        indices[missed], palette = more + len(palette), np.vstack([palette, extra])
    picture = Image.frombytes("P", frame[:2], indices[places].astype(np.uint8).tobytes())
    picture.putpalette(palette.ravel().tolist())
    return picture


def _quantised(
    colours: NDArray[np.uint32], weights: Indices, most: int, method: int
) -> tuple[Indices, Indices]:
    """Each colour's place in a palette, and the palette."""
    sample = Pixels(int(weights.sum()), 1, np.repeat(colours, weights).tobytes())
    result = sample.picture().quantize(most, method)
    return np.array(result, dtype=np.intp)[0, weights.cumsum() - 1], np.reshape(
        result.getpalette() or [], (-1, 3)
    )[:most]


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
