"""Where the ink is in a picture of one line."""

import numpy

WIDEST_SPACE = 0.8  # As a multiple of the picture's height.


def letters(picture: numpy.ndarray) -> list[tuple[int, numpy.ndarray]]:
    """Each letter-sized patch of ink, with its left edge."""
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
