"""The sentence model, which turns a text into vectors on this machine's CPU. It needs the extra `meaning`."""

import os
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path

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
# What tells the user of a download. With none, there is no download.
Announce = Callable[[str], None] | None
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_PIECE, _OVERLAP = 254, 32


class ModelUnavailable(RecordError):
    pass


class Model:
    """A BERT-like model whose token vectors are averaged."""

    def __init__(self, tokenizer: Path, weights: Path) -> None:
        # Neither library holds Python's lock as it loads, so the two can load at once.
        with ThreadPoolExecutor(1) as beside:
            loading = beside.submit(_read_tokenizer, tokenizer)
            self._weights = weights.read_bytes()
            self.identity = (
                f"{zlib.crc32(self._weights):08x}{zlib.crc32(tokenizer.read_bytes()):08x}"
            )
            self._quick_to_start = _start(self._weights, optimised=False)
            self._tokenizer = loading.result()
        self.width = len(self.embed_question(""))

    def embed(self, texts: Sequence[str]) -> list[Matrix]:
        """For each text, a unit vector for each of the overlapping pieces into which it is cut if it is long."""
        if not texts:
            return []
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as threads:
            return list(threads.map(partial(self._pieces, self._quick_to_run), texts))

    def embed_question(self, text: str) -> Matrix:
        """One unit vector. Optimising the model nearly triples the time to start it, and saves little on one text."""
        vector: Matrix = unit(self._pieces(self._quick_to_start, text).mean(axis=0, keepdims=True))[
            0
        ]
        return vector

    @cached_property
    def _quick_to_run(self) -> onnxruntime.InferenceSession:
        return _start(self._weights, optimised=True)

    def _pieces(self, session: onnxruntime.InferenceSession, text: str) -> Matrix:
        opening, *tokens, closing = self._tokenizer.encode(printable(text)).ids
        starts = range(0, max(len(tokens) - _OVERLAP, 1), _PIECE - _OVERLAP)
        return unit(
            numpy.stack(
                [_average(session, [opening, *tokens[at : at + _PIECE], closing]) for at in starts]
            )
        )


def _read_tokenizer(path: Path) -> CompiledTokenizer:
    settings = Tokenizer.from_file(str(path))
    settings.padding = settings.truncation = None
    return settings.compile()


def _start(weights: bytes, *, optimised: bool) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Texts are shared among threads instead. In a batch, each text's vector would depend on the others.
    options.intra_op_num_threads = 1
    if not optimised:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.add_session_config_entry("session.disable_prepacking", "1")
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def _average(session: onnxruntime.InferenceSession, tokens: list[int]) -> Matrix:
    ids = numpy.array([tokens], dtype=numpy.int64)
    given = {
        "input_ids": ids,
        "attention_mask": numpy.ones_like(ids),
        "token_type_ids": numpy.zeros_like(ids),
    }
    average: Matrix = session.run(
        None, {one.name: given[one.name] for one in session.get_inputs()}
    )[0][0].mean(axis=0)
    return average


def unit(rows: Matrix) -> Matrix:
    rows /= numpy.sqrt(numpy.einsum("ij,ij->i", rows, rows))[:, None]
    return rows


def load_model(name: str, cache: Cache, say: Announce) -> Model:
    try:
        folder = Path(name).expanduser()
        return Model(*(_in_folder(folder) if folder.is_dir() else _from_hub(name, cache, say)))
    # The hub's client, the tokenizer and the runtime have no base of their errors in common.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelUnavailable(f"the model {name} could not be loaded ({cause})") from None


def _in_folder(folder: Path) -> list[Path]:
    weights = [folder / name for name in _WEIGHTS if (folder / name).is_file()]
    if not weights:
        raise FileNotFoundError(f"it has none of {', '.join(_WEIGHTS)}")
    return [folder / _TOKENIZER, weights[0]]


def _from_hub(name: str, cache: Cache, say: Announce) -> list[Path]:
    """Where its files are is remembered, since the hub's client is slow to start."""
    known = list(map(Path, (cache.read("model", dict[str, list[str]]) or {}).get(name, ())))
    if not known or not all(path.is_file() for path in known):
        known = _fetched(name, say)
        cache.write("model", {name: list(map(str, known))})
    return known


def _fetched(name: str, say: Announce) -> list[Path]:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    held = [
        path
        for file in (_TOKENIZER, *_WEIGHTS)
        if isinstance(path := try_to_load_from_cache(name, file), str)
    ]
    if held[1:] and held[0].endswith(_TOKENIZER):
        return list(map(Path, held[:2]))
    if not say:
        raise FileNotFoundError("it is not on this machine; `record search --meaning` fetches it")
    say(f"Downloading the model {name} from Hugging Face, once. None of your text is sent.")
    tokenizer = Path(hf_hub_download(name, _TOKENIZER))
    for file in _WEIGHTS:
        try:
            return [tokenizer, Path(hf_hub_download(name, file))]
        except RemoteEntryNotFoundError:
            continue
    raise FileNotFoundError("it has no ONNX weights")
