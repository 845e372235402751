"""A sentence encoder in ONNX, from a folder or from the Hugging Face cache."""

import os
from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from acquis.errors import AcquisError
from acquis.layout import Layout
from acquis.names import digest

Vector = NDArray[np.float32]

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MAX_TOKENS = 256
_MAX_CHARACTERS = 10 * _MAX_TOKENS


class Encoder:
    def __init__(self, tokenizer_path: str, weights_path: str, identity: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self.identity = identity
        onnxruntime.disable_telemetry_events()
        tokenizer = Tokenizer.from_file(tokenizer_path)
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # Threads that spin between two short texts only take the processor from the agent's work.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            weights_path, options, providers=["CPUExecutionProvider"]
        )
        self.size = len(self.encode("size"))

    def encode(self, text: str) -> Vector:
        """A unit vector. No batches: once quantised, their texts would affect one another."""
        clean = text[:_MAX_CHARACTERS].encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(clean).ids], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        inputs = {wanted.name: known[wanted.name] for wanted in self._session.get_inputs()}
        output = self._session.run(None, inputs)[0][0]
        pooled = output.mean(axis=0) if output.ndim == 2 else output
        return np.asarray(pooled / (np.linalg.norm(pooled) or 1), dtype=np.float32)


def load(layout: Layout, model: str, *, download: bool) -> Encoder:
    """The encoder that the `model` setting names: a folder, else a repository of the hub."""
    folder = layout.absolute(os.path.expanduser(model))
    files = _in_folder(folder) if os.path.isdir(folder) else _from_hub(model, download)
    status = os.stat(files[1])
    identity = digest(f"{os.path.realpath(files[1])} {status.st_size} {status.st_mtime_ns}")
    try:
        return _loaded(*files, identity)
    except Exception as error:  # neither library gives its errors a common class
        cause = str(error).partition("\n")[0]
        advice = "Set 'model' to a sentence encoder in ONNX."
        raise AcquisError(f"the model {model} cannot be used ({cause}). {advice}") from None


_loaded = lru_cache(maxsize=2)(Encoder)


def _in_folder(folder: str) -> tuple[str, str]:
    tokenizer = os.path.join(folder, _TOKENIZER)
    for weights in (os.path.join(folder, name) for name in _WEIGHTS):
        if os.path.isfile(weights) and os.path.isfile(tokenizer):
            return tokenizer, weights
    raise AcquisError(f"{folder} holds no model. Put {_TOKENIZER} and model.onnx there.")


def _from_hub(model: str, download: bool) -> tuple[str, str]:
    from huggingface_hub import try_to_load_from_cache

    def cached(name: str) -> str:
        path = try_to_load_from_cache(model, name)
        return path if isinstance(path, str) else ""

    try:
        tokenizer, weights = cached(_TOKENIZER), next(filter(None, map(cached, _WEIGHTS)), "")
    except ValueError:
        raise AcquisError(f"the model {model} is neither a folder nor a name on the hub.") from None
    if tokenizer and weights:
        return tokenizer, weights
    if not download:
        raise AcquisError(f"the model {model} is not on this machine. 'acquis index' fetches it.")
    return _download(model)


def _download(model: str) -> tuple[str, str]:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        tokenizer = hf_hub_download(model, _TOKENIZER)
        for name in _WEIGHTS:
            with suppress(EntryNotFoundError):
                return tokenizer, hf_hub_download(model, name)
        cause = "it has no ONNX file"
    except Exception as error:  # the hub's client lets those of its HTTP library through
        cause = str(error).partition("\n")[0]
    advice = "Try again, or set 'model' to a folder."
    raise AcquisError(f"the model {model} could not be fetched ({cause}). {advice}")
