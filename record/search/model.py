"""The sentence model, which turns a text into vectors on this machine's CPU.

This module can be imported only where the extra `meaning` is installed.
"""

import contextlib
import json
import os
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

# The runtime would otherwise report on its use to its maker. It reads this as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy
import onnxruntime
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer

from record.model.errors import RecordError
from record.store.cache import Cache
from record.text.plain import printable

Matrix = NDArray[numpy.float32]
# Tells the user that a download is starting. With None, nothing may be downloaded.
Announce = Callable[[str], None] | None

# The name of a model's tokenizer, in its folder or on the hub.
_TOKENIZER = "tokenizer.json"
# The names that its weights may have, in order of preference.
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
# The commit of each model that the weights of the ranking were chosen with.
_REVISIONS = {"Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9"}
# Where sentence-transformers says how a model makes one vector of many, and what leads a text.
_POOLING = "1_Pooling/config.json"
_PROMPTS = "config_sentence_transformers.json"
# The most tokens of a text that the model is given at once. A longer text is cut into pieces.
_PIECE_LENGTH = 254
# How many tokens each piece shares with the one before it.
_OVERLAP = 32
# The most threads that embed texts at once.
_MOST_THREADS = 4


class ModelUnavailable(RecordError):
    pass


class _ModelFiles(NamedTuple):
    tokenizer: Path
    weights: Path


class Model:
    """A BERT-like model whose token vectors are averaged."""

    def __init__(self, tokenizer: Path, weights: Path) -> None:
        # Neither library holds Python's global lock as it loads, so the two can load at once.
        with ThreadPoolExecutor(1) as background:
            loading_tokenizer = background.submit(_read_tokenizer, tokenizer)
            self._weights = weights.read_bytes()
            # Vectors are cached under this checksum of the model's two files.
            self.identity = _checksum(self._weights) + _checksum(tokenizer.read_bytes())
            self._quick_to_start = _start_session(self._weights, optimised=False)
            self._tokenizer = loading_tokenizer.result()
        # How many numbers a vector has.
        self.width = len(self.embed_question(""))

    def embed(self, texts: Sequence[str]) -> list[Matrix]:
        """For each text, a unit vector for each piece of it. A short text is one piece."""
        if not texts:
            return []
        return self._embed_each(self._quick_to_run, texts)

    def embed_few(self, texts: Sequence[str]) -> list[Matrix]:
        """As `embed`, but with no wait for the model to be optimised."""
        return self._embed_each(self._quick_to_start, texts)

    def embed_question(self, text: str) -> Matrix:
        """One unit vector for the whole text.

        Optimising the model nearly triples the time to start it and saves little on one text, so
        this does without.
        """
        pieces = self._embed_pieces(self._quick_to_start, text)
        vector: Matrix = unit(pieces.mean(axis=0, keepdims=True))[0]
        return vector

    @cached_property
    def _quick_to_run(self) -> onnxruntime.InferenceSession:
        return _start_session(self._weights, optimised=True)

    def _embed_each(
        self, session: onnxruntime.InferenceSession, texts: Sequence[str]
    ) -> list[Matrix]:
        embed_one = partial(self._embed_pieces, session)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
            return list(threads.map(embed_one, texts))

    def _embed_pieces(self, session: onnxruntime.InferenceSession, text: str) -> Matrix:
        # The tokenizer puts a special token at each end, and every piece needs both.
        opening, *tokens, closing = self._tokenizer.encode(printable(text)).ids
        last_start = max(len(tokens) - _OVERLAP, 1)
        vectors = []
        for start in range(0, last_start, _PIECE_LENGTH - _OVERLAP):
            piece = tokens[start : start + _PIECE_LENGTH]
            vectors.append(_mean_vector(session, [opening, *piece, closing]))
        return unit(numpy.stack(vectors))


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def _read_tokenizer(path: Path) -> CompiledTokenizer:
    settings = Tokenizer.from_file(str(path))
    settings.padding = None
    settings.truncation = None
    return settings.compile()


def _start_session(weights: bytes, *, optimised: bool) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Each text runs alone on one thread. In a batch, its vector would depend on the other texts.
    options.intra_op_num_threads = 1
    if not optimised:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_session_config_entry("session.disable_prepacking", "1")
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def _mean_vector(session: onnxruntime.InferenceSession, tokens: list[int]) -> Matrix:
    """The mean of the vectors that the model gives for these tokens."""
    batch = numpy.array([tokens], dtype=numpy.int64)
    available = {
        "input_ids": batch,
        "attention_mask": numpy.ones_like(batch),
        "token_type_ids": numpy.zeros_like(batch),
    }
    # Not every model takes all three.
    inputs = {wanted.name: available[wanted.name] for wanted in session.get_inputs()}
    outputs = session.run(None, inputs)
    token_vectors = outputs[0][0]
    mean: Matrix = token_vectors.mean(axis=0)
    return mean


def unit(rows: Matrix) -> Matrix:
    """Scales each row to length 1, in place."""
    lengths = numpy.sqrt(numpy.einsum("ij,ij->i", rows, rows))
    rows /= lengths[:, None]
    return rows


def load_model(name: str, cache: Cache, announce: Announce) -> Model:
    """The model in the folder of that name, or else of that name on Hugging Face."""
    try:
        folder = Path(name).expanduser()
        files = _files_in(folder) if folder.is_dir() else _files_from_hub(name, cache, announce)
        _refuse_if_unfit(files.tokenizer.parent)
        return Model(files.tokenizer, files.weights)
    # The errors of the hub's client, the tokenizer and the runtime have no other base in common.
    except Exception as error:
        first_line, _, _ = str(error).strip().partition("\n")
        cause = first_line or type(error).__name__
        raise ModelUnavailable(f"the model {name} could not be loaded ({cause})") from None


def _refuse_if_unfit(folder: Path) -> None:
    """A model that is used otherwise than its maker says would rank badly, and show no sign."""
    pooling = _settings_in(folder / _POOLING)
    modes = {key for key, is_on in pooling.items() if key.startswith("pooling_mode_") and is_on}
    if modes - {"pooling_mode_mean_tokens"} or pooling.get("pooling_mode", "mean") != "mean":
        raise ValueError("it does not average its token vectors")
    prompts = _settings_in(folder / _PROMPTS).get("prompts") or {}
    if any(prompts.values()):
        raise ValueError("it needs a prefix before a question or a passage")


def _settings_in(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    settings: dict[str, Any] = json.loads(path.read_bytes())
    return settings


def _files_in(folder: Path) -> _ModelFiles:
    for weights in _WEIGHTS:
        if (folder / weights).is_file():
            return _ModelFiles(folder / _TOKENIZER, folder / weights)
    raise FileNotFoundError(f"it has none of {', '.join(_WEIGHTS)}")


def _files_from_hub(name: str, cache: Cache, announce: Announce) -> _ModelFiles:
    """The files' paths are cached, since the hub's client is slow to start."""
    paths_by_model = cache.read("model", dict[str, list[str]]) or {}
    cached = [Path(path) for path in paths_by_model.get(name, ())]
    if cached and all(path.is_file() for path in cached):
        return _ModelFiles(*cached)
    # The client reads this as it is imported.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    files = _already_downloaded(name) or _download(name, announce)
    cache.write("model", {name: [str(path) for path in files]})
    return files


def _already_downloaded(name: str) -> _ModelFiles | None:
    from huggingface_hub import try_to_load_from_cache

    revision = _REVISIONS.get(name)
    tokenizer = try_to_load_from_cache(name, _TOKENIZER, revision=revision)
    if not isinstance(tokenizer, str):
        return None
    for file in _WEIGHTS:
        weights = try_to_load_from_cache(name, file, revision=revision)
        if isinstance(weights, str):
            return _ModelFiles(Path(tokenizer), Path(weights))
    return None


def _download(name: str, announce: Announce) -> _ModelFiles:
    from huggingface_hub import constants, hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    if not announce:
        raise FileNotFoundError("it is not on this machine; `record search --meaning` fetches it")
    if constants.HF_HUB_OFFLINE:
        raise FileNotFoundError("it is not on this machine, and HF_HUB_OFFLINE is set")
    announce(f"Downloading the model {name} from Hugging Face, once. None of your text is sent.")
    download = partial(hf_hub_download, name, revision=_REVISIONS.get(name))
    tokenizer = Path(download(_TOKENIZER))
    if name not in _REVISIONS:
        for file in (_POOLING, _PROMPTS):
            with contextlib.suppress(RemoteEntryNotFoundError):
                download(file)
        _refuse_if_unfit(tokenizer.parent)
    for file in _WEIGHTS:
        try:
            return _ModelFiles(tokenizer, Path(download(file)))
        except RemoteEntryNotFoundError:
            continue
    raise FileNotFoundError("it has no ONNX weights")
