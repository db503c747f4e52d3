"""The parts of an xlsx file, and the relationships that lead from one to another."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring
from zipfile import ZipFile

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_CHUNK = 1 << 16


class Relationship(NamedTuple):
    """A link from one part to another."""

    kind: str
    """The last word of its type, such as "worksheet"."""
    part: str


class Package:
    """An open xlsx file. Parts are named without the leading "/", in any letter case."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.members = {member.filename.replace("\\", "/").lower(): member for member in archive.infolist()}

    def __contains__(self, part: str) -> bool:
        return part.lower() in self.members

    def read(self, part: str) -> bytes:
        return self.archive.read(self.members[part.lower()])

    def size(self, part: str) -> int:
        return self.members[part.lower()].file_size

    def chunks(self, part: str, size: int = _CHUNK) -> Iterator[bytes]:
        with self.archive.open(self.members[part.lower()]) as stream:
            while chunk := stream.read(size):
                yield chunk

    def xml(self, part: str) -> Element:
        return fromstring(self.read(part))

    def growing_xml(self, part: str) -> Iterator[tuple[Element, bool]]:
        """Yield a part's root again and again as more is parsed, and whether it is complete.

        The caller removes what it has used, so a large part is never in memory at once. This takes half the time of
        `iterparse`, which stops at every element.
        """
        parser, holder = growing_tree()
        for chunk in self.chunks(part):
            parser.feed(chunk)
            if len(holder) and len(chunk) == _CHUNK:
                yield holder[0], False
        parser.close()
        yield holder[0], True

    def relationships(self, part: str) -> dict[str, Relationship]:
        """Return the links to other parts by their ids; links out of the file are left out. "" is the file itself."""
        if relationships_part(part) not in self:
            return {}
        folder = posixpath.dirname(part)
        return {
            link.attrib["Id"]: Relationship(
                link.attrib["Type"].rpartition("/")[2], self._resolve(folder, link.attrib["Target"])
            )
            for link in self.xml(relationships_part(part))
            if link.get("TargetMode") != "External"
        }

    def _resolve(self, folder: str, target: str) -> str:
        part = posixpath.normpath(posixpath.join("/", folder, target.replace("\\", "/"))).lstrip("/")
        return part if part in self else unquote(part)


def growing_tree() -> tuple[XMLParser, Element]:
    """Return a parser, and an element whose one child is as much of the document as the parser has been fed."""
    builder = TreeBuilder()
    holder = builder.start("holder", {})
    return XMLParser(target=builder), holder


def relationships_part(part: str) -> str:
    """Return the name of the part that lists another's relationships."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def linked(relationships: dict[str, Relationship], kind: str) -> list[str]:
    """Return the parts of one kind that some relationships lead to."""
    return [link.part for link in relationships.values() if link.kind == kind]


def relationship_id(attributes: Iterable[tuple[Any, Any]]) -> str:
    """Return the r:id among an element's attributes, in whichever edition's namespace it is."""
    return next((value for key, value in attributes if key.endswith("}id")), "")


def unescape(text: str) -> str:
    """Undo the `_x000D_` spelling of the characters that XML can't hold."""
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
