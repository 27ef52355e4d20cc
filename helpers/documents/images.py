"""Pictures of any common kind as upright RGB pages of a size that OCR can use."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy
import pillow_heif
from PIL import Image, ImageOps, ImageSequence, ImageStat, UnidentifiedImageError

from helpers.documents import limits
from helpers.documents.limits import DocumentError

FORMATS = ["PNG", "JPEG", "WEBP", "HEIF", "TIFF", "AVIF", "JPEG2000", "GIF", "BMP", "ICO", "PPM"]
# A text may begin as these formats do, with "BMW", "GIF89a" or "P1".
POSSIBLE_TEXT = re.compile(rb"(BM|GIF8|P[\dfy])[^\0]*")
NETPBM = re.compile(rb"P[1-6]\s+(#.*\n\s*)*\d+\s+\d+\s")
WORKING_PIXELS = 4_000_000  # An A4 page at about 200 dots to the inch.
LONGEST_SIDE = 6_000

pillow_heif.register_heif_opener()


def is_image(file: Path) -> bool:
    try:
        with file.open("rb") as stream:
            head = stream.read(1024)
            if POSSIBLE_TEXT.fullmatch(head) and not NETPBM.match(head):
                return False
            _open(stream)
    except UnidentifiedImageError:
        return False
    return True


def pages(file: Path) -> Iterator[Image.Image]:
    # Given a path, Pillow maps a plain TIFF into memory and gets its orientation wrong.
    with file.open("rb") as stream:
        yield from frames(stream)


def frames(stream: BinaryIO) -> Iterator[Image.Image]:
    try:
        with _open(stream) as image:
            # Only in a TIFF are the other frames pages; in a phone's photo they are previews.
            count = _count_pages(image) if image.format == "TIFF" else 1
            for number in range(count):
                if count > 1:
                    image.seek(number)
                yield _as_page(image)
    except (OSError, SyntaxError, EOFError, ValueError, TypeError, RuntimeError) as error:
        raise _damaged(error) from None


def scale_to_fit(width: float, height: float) -> float:
    return min((WORKING_PIXELS / (width * height)) ** 0.5, LONGEST_SIDE / max(width, height))


def _open(stream: BinaryIO) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's own pixel limit is lower.
            image = Image.open(stream, formats=FORMATS)
    except Image.DecompressionBombError:
        raise limits.too_many_pixels() from None
    except UnidentifiedImageError:
        raise
    except (OSError, ValueError) as error:
        raise _damaged(error) from None
    limits.check_pixels(*image.size)
    return image


def _damaged(error: Exception) -> DocumentError:
    if limits.is_out_of_memory(error):
        return limits.out_of_memory()
    return DocumentError(f"the picture is truncated or damaged ({str(error).strip()})")


def _count_pages(image: Image.Image) -> int:
    with warnings.catch_warnings(action="ignore"):
        for count, frame in enumerate(ImageSequence.Iterator(image), start=1):
            limits.check_pages(count)
            limits.check_pixels(*frame.size)
    image.seek(0)
    return count


def _as_page(frame: Image.Image) -> Image.Image:
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        image = ImageOps.exif_transpose(frame)
    if image.mode.startswith(("I", "F")):  # Pillow would clip 16 bits to 8, not scale them.
        levels = numpy.asarray(image, numpy.float32)
        image = Image.fromarray((levels * (255 / max(levels.max(), 1))).clip(0).astype("uint8"))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        ink = ImageStat.Stat(image.convert("L"), mask=image.getchannel("A"))
        is_pale = ink.count[0] and ink.mean[0] > 128
        paper = Image.new("RGBA", image.size, "black" if is_pale else "white")
        image = Image.alpha_composite(paper, image)
    image = image.convert("RGB")
    scale = scale_to_fit(*image.size)
    image.thumbnail((max(image.width * scale, 1), max(image.height * scale, 1)))
    return image
