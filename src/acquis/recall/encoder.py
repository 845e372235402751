"""A sentence encoder in ONNX."""

import os
from functools import lru_cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from acquis.errors import AcquisError
from acquis.names import digest
from acquis.recall.model_files import ModelFiles

Vector = NDArray[np.float32]

_MAX_TOKENS = 256
_MAX_CHARACTERS = 10 * _MAX_TOKENS


class Encoder:
    def __init__(self, files: ModelFiles, identity: str) -> None:
        self.identity = identity
        onnxruntime.disable_telemetry_events()
        tokenizer = Tokenizer.from_file(files.tokenizer)
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # Threads that spin between two short texts only take the processor from the agent's work.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            files.weights, options, providers=["CPUExecutionProvider"]
        )
        self.size = len(self.encode("size"))

    def encode(self, text: str) -> Vector:
        """A unit vector. No batches: once quantised, their texts would affect one another."""
        clean = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(clean).ids], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        inputs = {wanted.name: known[wanted.name] for wanted in self._session.get_inputs()}
        output = self._session.run(None, inputs)[0][0]
        return unit(output.mean(axis=0) if output.ndim == 2 else output)


def unit(vector: NDArray[np.floating]) -> Vector:
    return np.asarray(vector / (np.linalg.norm(vector) or 1), dtype=np.float32)


def load(files: ModelFiles) -> Encoder:
    """The encoder in these files, loaded once for as long as they do not change."""
    try:
        status = os.stat(files.weights)
        return _loaded(files, digest(f"{files.weights} {status.st_size} {status.st_mtime_ns}"))
    except Exception as error:  # neither library gives its errors a common class
        cause = str(error).partition("\n")[0]
        advice = "Set 'model' to a sentence encoder in ONNX."
        raise AcquisError(f"{files.weights} cannot be used ({cause}). {advice}") from None


_loaded = lru_cache(maxsize=2)(Encoder)
