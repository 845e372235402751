"""Where a model's two files are. Finding out imports nothing heavy: often there is no model."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from acquis.errors import AcquisError
from acquis.layout import Layout

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


class ModelFiles(NamedTuple):
    tokenizer: str
    weights: str


def locate(layout: Layout, model: str, *, download: bool) -> ModelFiles:
    """What the `model` setting names: a folder, else a repository of the Hugging Face hub."""
    folder = layout.absolute(os.path.expanduser(model))
    if os.path.isdir(folder):
        if found := _in_folder(folder):
            return found
        raise AcquisError(f"{folder} holds no model. Put {_TOKENIZER} and model.onnx there.")
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model):
        raise AcquisError(f"the model {model} is neither a folder nor a name on the hub.")
    if found := _in_hub_cache(model):
        return found
    if not download:
        raise AcquisError(f"the model {model} is not on this machine. 'acquis index' fetches it.")
    return _downloaded(model)


def _in_folder(folder: str) -> ModelFiles | None:
    tokenizer, *weights = (os.path.join(folder, name) for name in (_TOKENIZER, *_WEIGHTS))
    found = (ModelFiles(tokenizer, path) for path in weights if os.path.isfile(path))
    return next(found, None) if os.path.isfile(tokenizer) else None


def _in_hub_cache(model: str) -> ModelFiles | None:
    """Follows the cache's documented layout, as the hub's own look-up imports its HTTP client."""
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = os.path.join(HF_HUB_CACHE, f"models--{model.replace('/', '--')}")
    with suppress(OSError, ValueError), open(os.path.join(repository, "refs", "main")) as revision:
        return _in_folder(os.path.join(repository, "snapshots", revision.read().strip()))
    return None


def _downloaded(model: str) -> ModelFiles:
    try:
        tokenizer = _fetched(model, _TOKENIZER)
        weights = tokenizer and next(filter(None, (_fetched(model, it) for it in _WEIGHTS)), "")
    except Exception as error:  # the hub's client lets those of its HTTP library through
        cause = str(error.__cause__ or error).strip().partition("\n")[0] or type(error).__name__
        advice = "Try again, or set 'model' to a folder."
        raise AcquisError(f"the model {model} could not be fetched ({cause}). {advice}") from None
    if not weights:
        missing = "ONNX file" if tokenizer else _TOKENIZER
        advice = "Set 'model' to a sentence encoder in ONNX."
        raise AcquisError(f"the model {model} has no {missing}. {advice}")
    return ModelFiles(tokenizer, weights)


def _fetched(model: str, name: str) -> str:
    """The path of a file, or nothing if the hub says that the model has none of that name."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    try:
        return hf_hub_download(model, name)
    except LocalEntryNotFoundError:
        raise  # for all its name, this one means that the hub did not answer
    except EntryNotFoundError:
        return ""
