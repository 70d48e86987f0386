"""How reach knows its own pictures and pages: each ends in a comment that holds its digest.

An edit breaks the signature, and so makes the file the user's. It guards against slips, not fraud.
"""

import json
import zlib
from hashlib import sha256
from io import BytesIO

import msgspec

_PNG = b"\x89PNG\r\n\x1a\n"
_PNG_END = 12  # bytes of the chunk that closes a PNG
_LEAD = b"Written by reach: "
_PNG_LEAD, _TEXT_LEAD, _TEXT_END = b"tEXtComment\0" + _LEAD, b"<!-- " + _LEAD, b" -->\n"
_UNSIGNED_PAGE_END = "532f0f8219d96e37e53a79d61d458b567cb827b8eba7bcf021ebf3bd1cac9daa"

# A window of the map (left, top, right, bottom), its corner in the picture (x, y), and the scale.
View = tuple[float, float, float, float, float, float, float]


class Note(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a signature says about a picture."""

    views: tuple[View, ...] = ()
    verdict: tuple[str, ...] = ()  # the badge and the first line
    kind: str = ""  # "overlay" or "change", for the picture of a level in a folder
    name: str = ""  # the file's own name, which tells it from a copy that the user keeps
    level: tuple[str, ...] = ()  # its path from the picture's folder, and as it was given


def sign(content: bytes, note: Note | None = None) -> bytes:
    """Add a signature to a PNG, or to HTML or a classic script, which both take `<!--` comments."""
    facts = json.dumps(msgspec.to_builtins(note or Note())).encode()
    text = sha256(content + facts).hexdigest().encode() + b" " + facts
    if not content.startswith(_PNG):
        return content + _TEXT_LEAD + text + _TEXT_END
    chunk = _PNG_LEAD + text
    framed = (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return content[:-_PNG_END] + framed + content[-_PNG_END:]


def unsign(content: bytes) -> tuple[bytes, Note] | None:
    """What `sign` was given, or None if the signature is absent or broken."""
    if content.startswith(_PNG):
        before, lead, text = content[: -_PNG_END - 4].rpartition(_PNG_LEAD)
        bare = before[:-4] + content[-_PNG_END:]
    else:  # git may have changed the line ends
        bare, lead, text = _unix(content).removesuffix(_TEXT_END).rpartition(_TEXT_LEAD)
    digest, _, facts = text.partition(b" ")
    if not lead or digest != sha256(bare + facts).hexdigest().encode():
        return None
    return bare, msgspec.convert(json.loads(facts), Note)


def is_signed(content: bytes) -> bool:
    return unsign(content) is not None


def is_unsigned_output(content: bytes) -> bool:
    """Whether the content is a page or a picture from a release of reach that signed nothing."""
    if content.startswith(_PNG):
        return _is_unsigned_picture(content)
    return sha256(_unix(content).rpartition(b"</main>")[2]).hexdigest() == _UNSIGNED_PAGE_END


def _is_unsigned_picture(png: bytes) -> bool:
    """Whether a PNG looks like reach's: wide, opaque, no metadata, a title in its ink on white."""
    is_bare_rgb = png[24:29] == b"\x08\x02\0\0\0" and png[37:41] == b"IDAT"
    if not is_bare_rgb or _LEAD in png or int.from_bytes(png[16:20]) < 900:
        return False
    from PIL import Image

    try:
        with Image.open(BytesIO(png)) as image:
            margins = (0, 0, image.width, 14), (0, 0, 30, 50), (0, 46, image.width, 50)
            paper = {byte for box in margins for byte in image.crop(box).tobytes()}
            title = image.crop((0, 14, image.width, 46)).tobytes()
            return paper == {255} and b"\x1c\x24\x30" * 2 in title and not image.info
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return False


def _unix(text: bytes) -> bytes:
    return text.replace(b"\r\n", b"\n")
