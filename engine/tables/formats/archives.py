"""Packed files. The limit on a file's size holds for what is unpacked."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from logitscope.engine.base.messages import InputError, listed
from logitscope.engine.tables import layout
from logitscope.engine.tables.formats.unreadable import refuse_zipped_formats

_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_NO_DATA = {"readme", "license", "index", ".names", ".md", ".pdf", ".html"}
_FAULTS = BadZipFile, OSError, EOFError, RuntimeError, ValueError, zlib.error, lzma.LZMAError


class Unpacked(NamedTuple):
    data: bytes
    members: tuple[str, ...] = ()  # of a zip archive, the one that was unpacked first


def unpacked(name: str, data: bytes, member: str) -> Unpacked:
    """Anything else comes back as it is, and so do workbooks and NumPy's archives."""
    try:
        for signature, opener in _OPENERS.items():
            if data.startswith(signature):
                return Unpacked(_read(name, opener(io.BytesIO(data))))
        return _unzipped(name, data, member) if data.startswith(b"PK\x03\x04") else Unpacked(data)
    except _FAULTS as error:
        raise InputError(
            "“{name}” is damaged, or locked with a password: {cause}", name=name, cause=str(error)
        ) from None


def too_large(name: str) -> InputError:
    return InputError(
        "“{name}” is larger than {most} MB, the limit.",
        name=name,
        most=layout.MAX_BYTES // 1_000_000,
    )


def _unzipped(name: str, data: bytes, member: str) -> Unpacked:
    archive = ZipFile(io.BytesIO(data))
    refuse_zipped_formats(archive.namelist())
    sizes = {
        each.filename: each.file_size
        for each in archive.infolist()
        if not each.is_dir() and not PurePosixPath(each.filename).name.startswith(".")
    }
    if _WORKBOOK_PARTS & sizes.keys():
        return Unpacked(data)
    if all(each.endswith(".npy") for each in sizes):
        if sum(sizes.values()) > layout.MAX_BYTES:
            raise too_large(name)
        return Unpacked(data)

    def promise(each: str) -> tuple[bool, bool, int]:
        path = PurePosixPath(each.casefold())
        return _NO_DATA.isdisjoint([path.stem, path.suffix]), "train" in path.stem, sizes[each]

    member = member or max(sizes, key=promise)
    if member not in sizes:
        raise InputError(
            "The archive has no file “{name}”. Its files are: {names}.",
            name=member,
            names=listed(sizes),
        )
    if sizes[member] > layout.MAX_BYTES:
        raise too_large(member)
    return Unpacked(_read(member, archive.open(member)), tuple(dict.fromkeys([member, *sizes])))


def _read(name: str, stream: IO[bytes]) -> bytes:
    with stream:
        data = stream.read(layout.MAX_BYTES + 1)
    if len(data) > layout.MAX_BYTES:
        raise too_large(name)
    return data
