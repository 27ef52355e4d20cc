"""Where the ink is in a picture. OpenCV is imported late, since it is slow to load."""

import numpy
from PIL import Image, ImageOps

WIDEST_SPACE = 0.8  # As a multiple of the picture's height.
FAINTEST = 25  # Ink is at least this much darker than its paper, of 255.


def is_blank(page: Image.Image) -> bool:
    """Whether there is nothing but grain, specks and what a scanner leaves at the edges."""
    small = page.convert("L").resize((100, 100), Image.Resampling.BOX)
    levels = numpy.asarray(ImageOps.crop(small, 5))
    return bool(numpy.ptp(numpy.percentile(levels, [0.5, 99.5])) < FAINTEST)


def smudges(page: Image.Image, known: list[numpy.ndarray]) -> list[numpy.ndarray]:
    """The left, top, width and height of each blurred line on paper, outside the `known` boxes."""
    import cv2

    step = max(*page.size, 800) // 800
    grey = cv2.blur(numpy.asarray(page.convert("L").reduce(step)), (2, 2))
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, numpy.ones((61, 61), "uint8"))
    depth, edges = paper - grey, cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, numpy.ones((3, 3)))
    for box in known:
        cv2.fillConvexPoly(edges, (box / step).astype("int32"), (255,))
    found = []
    for box in cv2.connectedComponentsWithStats((depth > FAINTEST).astype("uint8"))[2][1:]:
        left, top, width, height, area = box
        inside = numpy.s_[top : top + height, left : left + width]
        is_line = width > 3 * height > 15 and area > width * height / 2
        if is_line and paper[inside].min() > 150 and edges[inside].max() < depth[inside].max() / 2:
            found.append(box[:4] * step)
    return found


def letters(picture: numpy.ndarray) -> list[tuple[int, numpy.ndarray]]:
    """Each letter-sized patch of ink in a line, with its left edge."""
    import cv2

    ink = _ink(picture)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(ink)
    shapes = []
    for label, (left, top, width, height, area) in enumerate(boxes[1:], start=1):
        # Bullets and rules are solid, and what belongs to a neighbour runs off the picture.
        is_solid = area > 0.75 * width * height
        is_cut = (top == 0 or top + height == len(ink)) and not top < len(ink) / 2 < top + height
        is_letter_sized = 0.3 * len(ink) < height < len(ink) and width > 0.12 * len(ink)
        if is_letter_sized and not is_solid and not is_cut:
            shapes.append((left, labels[top : top + height, left : left + width] == label))
    return shapes


def stretches(picture: numpy.ndarray) -> list[tuple[int, int]]:
    """The left and right of each part of the line, between gaps that are wider than a space."""
    (inked,) = numpy.nonzero(_ink(picture).any(axis=0))
    (gaps,) = numpy.nonzero(numpy.diff(inked) > WIDEST_SPACE * len(picture))
    return [(part[0], part[-1] + 1) for part in numpy.split(inked, gaps + 1) if len(part)]


def _ink(picture: numpy.ndarray) -> numpy.ndarray:
    import cv2

    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    if numpy.concatenate([ink[0], ink[-1], ink[:, 0], ink[:, -1]]).mean() > 0.5:
        ink = 1 - ink  # Pale on dark.
    ink[ink.mean(axis=1) > 0.9] = 0  # An underline would join the letters.
    return ink
