"""habitude's embedder beside onnxruntime, on the same int8 file and one thread.

onnxruntime is given token ids and stops at the token states. habitude's times also cover tokenizing, pooling
and, in a load, checking the files' hashes. A load ends with the vector of an empty text.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer

from .bench import BENCHES, Bench
from .process import median_seconds
from .row import Row, no_slower, within_mib

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
LEAST_COSINE = 0.99
SHORT_TOKENS = 12
OF_FP32 = 1.3
LONGEST_USUAL_TOKENS = 30
"""The bar is for requests of the usual length. The longest text that is read is only reported."""

Inputs = dict[str, NDArray[np.int64]]


def warm_median(work: Callable[[], object], duration: float) -> float:
    return median_seconds(work, max(3, round(duration / median_seconds(work, 3))))


def model_inputs(tokenizer: CompiledTokenizer, text: str) -> Inputs:
    ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
    return {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}


def load_session(path: str, first_inputs: Inputs) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    session.run(None, first_inputs)
    return session


def pooled(session: onnxruntime.InferenceSession, inputs: Inputs) -> list[float]:
    return [float(value) for value in session.run(None, inputs)[0][0].mean(axis=0)]


def cosine(a: list[float], b: list[float]) -> float:
    return float(np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b))


def rows(bench: Bench) -> Iterator[Row]:
    def download(name: str) -> str:
        return str(hf_hub_download(REPOSITORY, name, revision=REVISION, cache_dir=bench.home / "peer-models"))

    description = json.loads(Path(download("tokenizer.json")).read_bytes())
    tokenizer = Tokenizer.from_str(json.dumps(description | {"padding": None})).compile()
    empty = model_inputs(tokenizer, "")
    load = partial(load_session, download("onnx/model_quantized.onnx"), empty)
    int8, fp32 = load(), load_session(download("onnx/model.onnx"), empty)
    ours = bench.figures("model_memory", model=True)

    our_cosines, peer_cosines = [], []
    lines = (BENCHES / "texts.tsv").read_text(encoding="utf-8").splitlines()
    for line, vector in zip(lines, ours["vectors"], strict=True):
        tokens, text = line.split("\t")
        inputs = model_inputs(tokenizer, text)
        if inputs["input_ids"].size != int(tokens):
            raise SystemExit(f"texts.tsv: the text of {tokens} tokens has {inputs['input_ids'].size}")
        our_cosines.append(cosine(vector, pooled(fp32, inputs)))
        peer_cosines.append(cosine(pooled(int8, inputs), pooled(fp32, inputs)))
        peer = warm_median(partial(int8.run, None, inputs), bench.timing_seconds)
        seconds = bench.criterion_seconds("embedding", f"embed/{tokens}", model=True)
        row = no_slower(f"Embed {tokens} tokens (`{ours['kernel']}`)", seconds, "onnxruntime", peer)
        yield row if int(tokens) <= LONGEST_USUAL_TOKENS else replace(row, bar="", holds=None)
        if int(tokens) == SHORT_TOKENS:
            ratio = seconds / warm_median(partial(fp32.run, None, inputs), bench.timing_seconds)
            yield Row("The same, against onnxruntime's fp32", f"{ratio:.2f}x", "", f"{OF_FP32}x", ratio <= OF_FP32)
    least, peer_least = min(our_cosines), f"onnxruntime: {min(peer_cosines):.4f}"
    yield Row("Least cosine to fp32", f"{least:.4f}", peer_least, str(LEAST_COSINE), least >= LEAST_COSINE)
    seconds = bench.criterion_seconds("embedding", "load", model=True)
    yield no_slower("Load the model", seconds, "onnxruntime", warm_median(load, bench.timing_seconds))
    yield within_mib("Peak memory of the embedder alone", ours["peak"], 48)
