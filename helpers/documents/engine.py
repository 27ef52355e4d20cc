"""RapidOCR, set up once. Its usual models come in its wheel."""

import threading
from functools import cache
from typing import Any

from helpers.documents import images

lock = threading.RLock()


@cache
def usual() -> Any:
    return build({})


def build(settings: dict[str, Any]) -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.max_side_len": images.LONGEST_SIDE,
            "Global.use_cls": False,  # It turns single lines over, and leaves them out of order.
            "Global.return_word_box": True,  # Where each letter is, to see which were skipped.
            **settings,
        }
    )
