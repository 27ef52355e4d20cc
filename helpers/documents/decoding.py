"""Bytes as text. An encoding's name means what it does to a browser: latin-1 is cp1252."""

import webencodings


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
    from bs4.dammit import EncodingDetector, UnicodeDammit

    declared = EncodingDetector.find_declared_encoding(data, is_html=True) or "utf-8"
    return UnicodeDammit(data, user_encodings=["utf-8", codec(declared)]).unicode_markup or ""
