"""RapidOCR's model for Korean. `python -m helpers.documents.korean` alone fetches it."""

import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy
import platformdirs

from helpers.documents import engine
from helpers.documents.limits import DocumentError

MODEL = platformdirs.user_cache_path("langgraph-course") / "korean_ocr.onnx"


def reader() -> Any | None:
    """The engine, if the model has been fetched."""
    return _load(MODEL) if MODEL.is_file() else None


def fetch() -> Path:
    from rapidocr.utils.download_file import DownloadFileException

    try:
        MODEL.parent.mkdir(parents=True, exist_ok=True)
        # The model is put in place only once it has run, so half a download is never used.
        with TemporaryDirectory(dir=MODEL.parent) as folder:
            trial = _build({"Global.model_root_dir": folder})
            trial.recognize_txt([numpy.zeros((48, 48, 3), "uint8")])
            del trial  # Windows cannot move a file that is open.
            next(Path(folder).glob("*.onnx")).replace(MODEL)
    except (DownloadFileException, OSError) as error:
        raise DocumentError(f"Cannot fetch the model for Korean: {error}.") from None
    return MODEL


@cache
def _load(model: Path) -> Any:
    return _build({"Rec.model_path": str(model)})  # Given a path, RapidOCR downloads nothing.


def _build(settings: dict[str, Any]) -> Any:
    from rapidocr import LangRec, ModelType, OCRVersion

    korean = {
        "Rec.lang_type": LangRec.KOREAN,
        "Rec.ocr_version": OCRVersion.PPOCRV5,
        "Rec.model_type": ModelType.MOBILE,
    }
    return engine.build(korean | settings)


if __name__ == "__main__":
    try:
        print(f"Korean scans will be read with {fetch()}")
    except DocumentError as error:
        sys.exit(str(error))
