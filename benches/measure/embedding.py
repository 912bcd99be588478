"""habitude's embedder beside onnxruntime, on the same int8 file and one thread.

onnxruntime is given token ids and stops at the token states. habitude's times also cover tokenizing, pooling
and, in a load, checking the files' hashes. A load ends with the vector of an empty text.
"""

import json
import os
from collections import defaultdict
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
from .process import median_seconds, seconds
from .row import Row, duration, no_slower, within_mib

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
LEAST_COSINE = 0.99
SHORT_TOKENS = 12
OF_FP32 = 1.3
OF_INT8 = {12: 0.55, 30: 0.6, 128: 0.8}
"""The goal for each number of tokens, as a share of onnxruntime's time."""
NEW_REQUESTS = 5_000
PEER_BATCH = 32

Inputs = dict[str, NDArray[np.int64]]


def warm_median(work: Callable[[], object], duration: float) -> float:
    return median_seconds(work, max(3, round(duration / median_seconds(work, 3))))


def model_inputs(tokenizer: CompiledTokenizer, text: str) -> Inputs:
    ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
    return {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}


def load_session(path: str, first_inputs: Inputs, threads: int = 1) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    session.run(None, first_inputs)
    return session


def pooled(session: onnxruntime.InferenceSession, inputs: Inputs) -> list[float]:
    return [float(value) for value in session.run(None, inputs)[0][0].mean(axis=0)]


def cosine(a: list[float], b: list[float]) -> float:
    return float(np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b))


def import_rows(bench: Bench, tokenizer: CompiledTokenizer, peer: onnxruntime.InferenceSession) -> Iterator[Row]:
    """A whole import, mining included. onnxruntime only embeds, in batches that need no padding."""
    texts = list(dict.fromkeys(bench.new_messages(NEW_REQUESTS // (10 if bench.quick else 1))))
    log = bench.folder() / "requests.jsonl"
    log.write_text("".join(f"{json.dumps({'description': text})}\n" for text in texts), encoding="utf-8")
    on_one, on_all = bench.empty(model=True), bench.empty(model=True)
    (on_one.data_dir / "config.toml").write_text("[patterns]\nthreads = 1\n", encoding="utf-8")
    one, ours = (seconds(partial(store.run, "ingest", log)) for store in [on_one, on_all])

    by_length: defaultdict[int, list[Inputs]] = defaultdict(list)
    for inputs in (model_inputs(tokenizer, text) for text in texts):
        by_length[inputs["input_ids"].size].append(inputs)
    batches = [
        {name: np.concatenate([inputs[name] for inputs in alike[start : start + PEER_BATCH]]) for name in alike[0]}
        for alike in by_length.values()
        for start in range(0, len(alike), PEER_BATCH)
    ]
    batched = sum(seconds(partial(peer.run, None, batch)) for batch in batches)
    yield no_slower(f"Import {len(texts):,} new requests on all cores", ours, "onnxruntime, batched", batched)
    yield Row("The same on one core", f"{duration(one)} ({one / ours:.2f}x)")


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
        taken = bench.criterion_seconds("embedding", f"embed/{tokens}", model=True)
        measure, bar = f"Embed {tokens} tokens (`{ours['kernel']}`)", OF_INT8[int(tokens)]
        yield replace(no_slower(measure, taken, "onnxruntime", peer), bar=f"{bar}x", holds=taken <= bar * peer)
        if int(tokens) == SHORT_TOKENS:
            ratio = taken / warm_median(partial(fp32.run, None, inputs), bench.timing_seconds)
            yield Row("The same, against onnxruntime's fp32", f"{ratio:.2f}x", "", f"{OF_FP32}x", ratio <= OF_FP32)
    least, peer_least = min(our_cosines), f"onnxruntime: {min(peer_cosines):.4f}"
    yield Row("Least cosine to fp32", f"{least:.4f}", peer_least, str(LEAST_COSINE), least >= LEAST_COSINE)
    taken = bench.criterion_seconds("embedding", "load", model=True)
    yield no_slower("Load the model", taken, "onnxruntime", warm_median(load, bench.timing_seconds))
    yield within_mib("Peak memory of the embedder alone", ours["peak"], 48)
    yield from import_rows(bench, tokenizer, load(os.cpu_count() or 1))
