"""Bytes as text. An encoding's name means what it does to a browser: latin-1 is cp1252."""

import webencodings

from helpers.documents.limits import DocumentError


def codec(label: str) -> str:
    """Python's name for an encoding that a file declares."""
    known = webencodings.lookup("utf-8" if label.lower() == "us-ascii" else label)
    return str(known.codec_info.name) if known else label


def plain(data: bytes) -> str | None:
    """UTF-8, or what a byte-order mark says. None if it is neither."""
    try:
        return str(webencodings.decode(data, "utf-8", errors="strict")[0])
    except UnicodeError:
        return None


def markup(data: bytes) -> str:
    """HTML or XML, in UTF-8 or in the encoding that it declares. Nothing is guessed."""
    from bs4.dammit import EncodingDetector

    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    # An editor that saves a file as UTF-8 leaves its old declaration in it.
    if (text := plain(data)) is not None and not (declared and b"\x1b" in data):
        return text
    try:
        return data.decode(codec(declared or "utf-8"))
    except (UnicodeError, LookupError):
        cause = f"is not in {declared}, as it says" if declared else "does not say its encoding"
        raise DocumentError(f"it {cause}, and it is not UTF-8. Save it as UTF-8") from None
