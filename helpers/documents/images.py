"""Pictures of any common kind as upright RGB pages of a size that OCR can use."""

import io
import re
import warnings
from collections.abc import Iterator

import numpy
import pillow_heif
from PIL import Image, ImageOps, ImageStat

from helpers.documents import limits
from helpers.documents.limits import DocumentError
from helpers.documents.page import File

FORMATS = ["PNG", "JPEG", "WEBP", "HEIF", "TIFF", "AVIF", "JPEG2000", "GIF", "BMP", "ICO", "PPM"]
# A text may begin as these formats do, with "BMW", "GIF89a" or "P1".
POSSIBLE_TEXT = re.compile(rb"(?!P[1-6]\s+(#.*\n\s*)*\d+\s+\d+\s)(BM|GIF8|P[\dfy])[^\0]*")
WORKING_PIXELS = 4_000_000  # An A4 page at about 200 dots to the inch.
LONGEST_SIDE = 6_000

pillow_heif.register_heif_opener()
Image.init()


def is_image(file: File) -> bool:
    tests = (Image.OPEN[name][1] for name in FORMATS if name in Image.OPEN)
    is_text = POSSIBLE_TEXT.fullmatch(file.data[:1024])
    return not is_text and any(test and test(file.data[:16]) for test in tests)


def pages(data: bytes) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow's own limit on pixels is lower.
            image = Image.open(io.BytesIO(data), formats=FORMATS)
            # Only in a TIFF are the other frames pages; in a phone's photo they are previews.
            count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        limits.PAGES.check(count)
        for number in range(count):
            if number:
                image.seek(number)
            limits.PIXELS.check(image.width * image.height)
            yield _as_page(image)
    except Image.DecompressionBombError:
        limits.PIXELS.check(numpy.inf)
    except Image.UnidentifiedImageError:
        raise DocumentError("the picture is damaged, or of an unsupported kind") from None
    except (OSError, SyntaxError, EOFError, ValueError, TypeError, RuntimeError) as error:
        raise DocumentError(f"the picture is truncated or damaged ({str(error).strip()})") from None


def scale_to_fit(width: float, height: float) -> float:
    return min((WORKING_PIXELS / (width * height)) ** 0.5, LONGEST_SIDE / max(width, height))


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
