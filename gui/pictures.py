"""Views as pictures: bitmaps at any scale, SVG, and GIF."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QBuffer, QPoint, QRect
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from logitscope.engine.files import replacing
from logitscope.engine.jobs import Job
from logitscope.gui.views.plot import Plot
from logitscope.gui.views.view import View

if TYPE_CHECKING:
    from PIL import Image

_MARGIN = 10
_FRAME_MS = 80
_LAST_FRAME_MS = 1500


class Pixels(NamedTuple):
    """An image as plain bytes, since a worker thread should hold nothing of Qt's."""

    width: int
    height: int
    data: bytes

    @classmethod
    def of(cls, image: QImage) -> "Pixels":
        return cls(image.width(), image.height(), bytes(image.constBits()))

    def picture(self) -> "Image.Image":
        from PIL import Image

        return Image.frombuffer("RGB", (self.width, self.height), self.data, "raw", "BGRX", 0, 1)


def _parts(view: View) -> list[QWidget]:
    """The plot with its legend and caption, and without its buttons."""
    parts = [view.legend] * bool(view.legend.keys) + [view.body]
    return parts + [view.caption] * bool(view.caption.text())


def _bounds(view: View) -> QRect:
    height = sum(part.height() for part in _parts(view))
    return QRect(0, 0, view.body.width() + 2 * _MARGIN, height + 2 * _MARGIN)


@contextmanager
def _uncached(widget: QWidget) -> Iterator[None]:
    """A cached layer would come out as a bitmap of the screen's resolution."""
    items = [item for plot in widget.findChildren(Plot) for item in plot.scene().items()]
    modes = [item.cacheMode() for item in items]
    for item in items:
        item.setCacheMode(item.CacheMode.NoCache)
    try:
        yield
    finally:
        for item, mode in zip(items, modes, strict=True):
            item.setCacheMode(mode)


def _paint(view: View, painter: QPainter) -> None:
    painter.fillRect(_bounds(view), view.look.colour("card"))
    top = _MARGIN
    with _uncached(view):
        for part in _parts(view):
            left = _MARGIN + (view.body.width() - part.width()) * (
                part is view.legend and view.legend_on_top
            )
            QWidget.render(
                part, painter, QPoint(left, top), QRegion(), QWidget.RenderFlag.DrawChildren
            )
            top += part.height()


def image_of(widget: QWidget, scale: float) -> QImage:
    size = _bounds(widget).size() if isinstance(widget, View) else widget.size()
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    with QPainter(image) as painter:
        if isinstance(widget, View):
            _paint(widget, painter)
        else:
            with _uncached(widget):
                widget.render(painter, QPoint())
    image.setDevicePixelRatio(1)
    return image


def svg_of(view: View) -> bytes:
    buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setSize(_bounds(view).size())
    svg.setViewBox(_bounds(view))
    svg.setResolution(view.logicalDpiX())
    svg.setTitle("LogitScope")
    svg.setDescription("")
    view.look.as_vectors = True
    try:
        with QPainter(svg) as painter:
            _paint(view, painter)
    finally:
        view.look.as_vectors = False
    return bytes(buffer.data().data())


def write_bytes(path: Path, content: bytes) -> Job[None]:
    with replacing(path) as file:
        file.write(content)
        yield None  # the last chance to cancel


def write_png(path: Path, pixels: Pixels) -> Job[None]:
    pixels.picture().save(png := BytesIO(), "PNG")
    yield from write_bytes(path, png.getvalue())


def write_gif(path: Path, frames: list[Pixels]) -> Job[None]:
    from PIL import Image

    # One palette for all the frames, or the colours would shimmer.
    samples = frames[0], frames[len(frames) // 4], frames[-1]
    sheet = Pixels(frames[0].width, 3 * frames[0].height, b"".join(each.data for each in samples))
    palette = sheet.picture().quantize(255, Image.Quantize.MAXCOVERAGE)
    pictures = []
    for frame in frames:
        pictures.append(frame.picture().quantize(palette=palette, dither=Image.Dither.NONE))
        yield 0.5 + 0.45 * len(pictures) / len(frames)
    gif, durations = BytesIO(), [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    pictures[0].save(
        gif, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
    )
    yield from write_bytes(path, gif.getvalue())
