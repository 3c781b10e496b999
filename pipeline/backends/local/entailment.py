"""Does a passage bear a statement out? The model is downloaded and converted once."""

import shutil
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from filelock import FileLock
from tokenizers import Tokenizer

from pipeline.errors import UnavailableError

REPOSITORY = "cross-encoder/nli-MiniLM2-L6-H768"
REVISION = "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"
FOLDER = "entailment-1"  # a new revision or conversion needs a new name
LONGEST_PAIR = 256  # tokens
REMEMBERED_PAIRS = 4096

_loading = threading.Lock()


class Inference(NamedTuple):
    """Probabilities, in the model's order."""

    contradiction: float
    entailment: float
    neutral: float


class EntailmentModel:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(LONGEST_PAIR)
        options = onnxruntime.SessionOptions()
        # Spinning threads would take the processor from the web server beside us.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            folder / "model.onnx", options, providers=["CPUExecutionProvider"]
        )
        self.infer = lru_cache(REMEMBERED_PAIRS)(self._infer)

    def _infer(self, passage: str, statement: str) -> Inference:
        # One pair at a time: in a batch, quantization lets each pair move the others' results.
        ids = self._tokenizer.encode(" ".join(passage.split()), " ".join(statement.split())).ids
        (probabilities,) = self._session.run(None, {"ids": np.array(ids, dtype=np.int64)})
        return Inference(*probabilities[0].tolist())


def load_model(models: Path) -> EntailmentModel:
    with _loading:
        return _load(models / FOLDER)


@cache
def _load(folder: Path) -> EntailmentModel:
    try:
        if not folder.exists():
            _install(folder)
        return EntailmentModel(folder)
    # The hub's client, the tokenizer and the runtime share no narrower base class.
    except Exception as error:
        raise UnavailableError(
            f"The model {REPOSITORY} could not be downloaded or read. Its first use needs "
            f"Hugging Face and 700 MB of disk. Delete {folder} if it exists, and try again. "
            f"The cause: {error}"
        ) from error


def _install(folder: Path) -> None:
    """The folder appears whole or not at all, and a second process waits for the first."""
    from huggingface_hub import hf_hub_download

    from pipeline.backends.local.conversion import convert

    unfinished = folder.with_name(f"{folder.name}.unfinished")
    downloads = unfinished / "downloads"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(f"{folder.name}.lock")):
        if folder.exists():
            return
        weights, config, tokenizer = (
            Path(hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=downloads))
            for name in ("model.safetensors", "config.json", "tokenizer.json")
        )
        convert(weights, config, unfinished / "model.onnx")
        shutil.copy(tokenizer, unfinished)
        shutil.rmtree(downloads)
        unfinished.rename(folder)
