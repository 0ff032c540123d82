"""An .xlsx file is a zip archive of XML parts. This opens them, and bounds what they may cost."""

from __future__ import annotations

import io
import posixpath
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import NoReturn
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ...errors import RegressionError

MAX_UNPACKED_BYTES = 500_000_000  # Some 15 million cells.
MAX_BYTES_HELD = 32_000_000  # Of XML that must be in memory at once: one row, or all the styles.
_CHUNK_SIZE = 1 << 13

_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_ZIP_FAULTS = (BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)
_XML_FAULTS = (ParseError, expat.ExpatError, LookupError)  # The last is an unknown encoding.
_SAVE_AS = "Save the table as .xlsx or as CSV."
_HAS_PASSWORD = "is protected by a password. Save a copy without one."


class Archive:
    """The parts of one workbook. `name` is what messages call the file."""

    def __init__(self, content: bytes, name: str) -> None:
        self.name = name
        self._bytes_unpacked = 0
        self.remains: dict[str, Element] = {}  # Of each large part: all but its `children`.
        if content.startswith(_OLD_OFFICE_SIGNATURE):
            # Excel keeps an encrypted .xlsx in the same kind of container as an .xls.
            if "EncryptedPackage".encode("utf-16-le") in content:
                raise RegressionError(f"{name} {_HAS_PASSWORD}")
            raise RegressionError(f"{name} is an Excel workbook of the old kind (.xls). {_SAVE_AS}")
        try:
            self._zip = ZipFile(io.BytesIO(content))
        except _ZIP_FAULTS:
            raise self.damaged("it is cut short, or is no zip archive") from None
        self._entries = {_plain_path(entry.filename): entry for entry in self._zip.infolist()}

    def damaged(self, cause: str) -> RegressionError:
        return RegressionError(
            f"{self.name} is a damaged workbook: {cause}. Get a new copy, or open it in Excel and "
            "save it again."
        )

    def too_large(self, excess: str) -> RegressionError:
        return RegressionError(
            f"{self.name} has {excess}, which is the limit for a workbook. Save the sheet as CSV."
        )

    def main_part(self) -> str:
        """The part that lists the sheets. Other kinds of zip archive are refused."""
        parts = [part for role, part in self.links("").values() if role == "officeDocument"]
        part = parts[0] if parts else "xl/workbook.xml"
        if part.endswith(".bin"):
            raise RegressionError(f"{self.name} is a binary Excel workbook (.xlsb). {_SAVE_AS}")
        if "content.xml" in self._entries:
            raise RegressionError(f"{self.name} is an OpenDocument file, such as .ods. {_SAVE_AS}")
        if part not in self._entries or part.startswith(("word/", "ppt/")):
            raise RegressionError(
                f"{self.name} is a zip archive, but not an Excel workbook. Unpack the table that "
                "is in it, or save the table as CSV."
            )
        return part

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """By its id, each part that this one points to: a role such as "styles", and its name."""
        folder, file = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        if listing not in self._entries:
            return {}
        links = {}
        for link in self.tree(listing):
            role = posixpath.basename(link.get("Type", ""))
            target = posixpath.join(folder, link.get("Target", ""))
            links[link.get("Id", "")] = role, _plain_path(target)
        return links

    def __contains__(self, part: str) -> bool:
        return part in self._entries

    def tree(self, part: str) -> Element:
        """The whole of a small part."""
        if self._entry(part).file_size > MAX_BYTES_HELD:
            raise self._too_much_at_once()
        *_, root = self._growing_tree(part)
        return root

    def children(self, part: str, path: str) -> Iterator[Element]:
        """The children of the element at `path` in a large part, each forgotten once it is read."""
        parent, bytes_held = None, 0
        for root in self._growing_tree(part):
            if parent is None:
                parent, self.remains[part] = root.find(path), root
            bytes_held += _CHUNK_SIZE
            if parent is not None and len(parent) > 1:
                yield from parent[:-1]  # The last one may be unfinished.
                del parent[:-1]
                bytes_held = 0
            if bytes_held > MAX_BYTES_HELD:
                raise self._too_much_at_once()
        if parent is not None:
            yield from parent

    def has_more(self, part: str, tag: bytes, limit: int) -> bool:
        """Whether a tag opens more often than this. To count is far quicker than to parse."""
        entry, count = self._entry(part), 0
        if entry.file_size > limit * len(tag + b"/>"):
            with suppress(*_ZIP_FAULTS), self._zip.open(entry) as file:
                while count <= limit and (chunk := file.read(1 << 20)):
                    count += chunk.count(tag)
        return count > limit

    def _too_much_at_once(self) -> RegressionError:
        return self.too_large(f"more than {MAX_BYTES_HELD // 10**6} MB of XML in one piece")

    def _growing_tree(self, part: str) -> Iterator[Element]:
        """The root, again and again, each time with one more chunk of the part parsed into it."""
        entry = self._entry(part)
        # With an element of our own on top, the tree can be seen before it is finished. That is
        # much quicker than `iterparse`, which stops at every element.
        builder = TreeBuilder()
        top = builder.start("top", {})
        parser = XMLParser(target=builder)
        try:
            with self._zip.open(entry) as file:
                while chunk := file.read(_CHUNK_SIZE):
                    self._bytes_unpacked += len(chunk)
                    if len(top) == 0:
                        _check_opening(chunk)
                    parser.feed(chunk)
                    yield from top  # Its one child is the root.
            parser.close()
        except _ZIP_FAULTS + _XML_FAULTS:
            raise self.damaged(f"its part {part} cannot be read") from None
        yield from top

    def _entry(self, part: str) -> ZipInfo:
        if part not in self._entries:
            raise self.damaged(f"its part {part} is missing")
        entry = self._entries[part]
        if entry.flag_bits & 1:
            raise RegressionError(f"{self.name} {_HAS_PASSWORD}")
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise self.damaged("it is packed in a way that Excel does not use")
        # The stated size can be trusted, as zipfile reads no further than that.
        if self._bytes_unpacked + entry.file_size > MAX_UNPACKED_BYTES:
            raise self.too_large(f"more than {MAX_UNPACKED_BYTES // 10**6} MB to unpack")
        return entry


def _plain_path(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/")).lstrip("/").lower()


def _check_opening(chunk: bytes) -> None:
    """Refuse a DOCTYPE. No workbook has one, and its entities could expand without end."""

    def refuse(*_: object) -> NoReturn:
        raise ParseError

    parser, elements = expat.ParserCreate(), list[str]()
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler = lambda name, _: elements.append(name)
    parser.Parse(chunk)
    if not elements:  # The root has not begun, so a DOCTYPE could still follow.
        refuse()
