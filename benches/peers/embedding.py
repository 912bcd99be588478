"""Measures habitude's embedder and onnxruntime in one run, on one thread, and prints the ratios.

    pip install -r benches/requirements.txt
    habitude model fetch
    python benches/peers/embedding.py

onnxruntime is given token ids and stops at the token states. habitude's times also cover tokenizing, pooling
and, in a load, checking the files' hashes. A load ends with the vector of an empty text. Times are medians.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer

BENCHES = Path(__file__).resolve().parent.parent
REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
WARM_UP_SECONDS = 0.2

Inputs = dict[str, NDArray[np.int64]]


def run_bench(name: str, *arguments: str, env: dict[str, str] | None = None) -> str:
    command = ["cargo", "bench", "--quiet", "--workspace", "--bench", name, "--", *arguments]
    return subprocess.run(command, cwd=BENCHES, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


def criterion_ms(benchmark: str, seconds: float) -> float:
    with tempfile.TemporaryDirectory() as home:
        timing = [f"--warm-up-time={WARM_UP_SECONDS}", f"--measurement-time={seconds}", "--nresamples=1001"]
        run_bench("embedding", "--exact", benchmark, *timing, env={**os.environ, "CRITERION_HOME": home})
        estimates = json.loads(Path(home, benchmark, "new/estimates.json").read_bytes())
    return float(estimates["median"]["point_estimate"]) / 1e6


def median_ms(work: Callable[[], object], seconds: float) -> float:
    def sample(duration: float) -> list[float]:
        times: list[float] = []
        end = time.perf_counter() + duration
        while (start := time.perf_counter()) < end or len(times) < 3:
            result = work()
            times.append(time.perf_counter() - start)
            del result  # freed outside the timing, as in criterion
        return times

    sample(WARM_UP_SECONDS)
    return statistics.median(sample(seconds)) * 1e3


def model_inputs(tokenizer: CompiledTokenizer, text: str) -> Inputs:
    ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
    return {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}


def load_session(path: str, first_inputs: Inputs) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    session.run(None, first_inputs)
    return session


def print_row(measure: str, ours: float, peers: list[float]) -> None:
    cells = [f"{peer:.2f} | {ours / peer:.2f}" for peer in peers]
    print(f"| {measure} | {ours:.2f} | {' | '.join(cells)} |", flush=True)


def compare(seconds: float) -> None:
    download = partial(hf_hub_download, REPOSITORY, revision=REVISION)
    description = json.loads(Path(download("tokenizer.json")).read_bytes())
    tokenizer = Tokenizer.from_str(json.dumps(description | {"padding": None})).compile()
    models = [download("onnx/model_quantized.onnx"), download("onnx/model.onnx")]
    loaders = [partial(load_session, model, model_inputs(tokenizer, "")) for model in models]
    sessions = [load() for load in loaders]
    memory = json.loads(run_bench("model_memory"))

    print(
        f"habitude's {memory['kernel']} kernel and onnxruntime {onnxruntime.__version__}; below 1, habitude is faster\n"
    )
    print("| Milliseconds | habitude | onnxruntime int8 | Ratio | onnxruntime fp32 | Ratio |")
    print("|---|---|---|---|---|---|")
    for line in (BENCHES / "texts.tsv").read_text(encoding="utf-8").splitlines():
        tokens, text = line.split("\t")
        inputs = model_inputs(tokenizer, text)
        if inputs["input_ids"].size != int(tokens):
            raise SystemExit(f"texts.tsv: the text of {tokens} tokens has {inputs['input_ids'].size}")
        peers = [median_ms(partial(session.run, None, inputs), seconds) for session in sessions]
        print_row(f"Embed {tokens} tokens", criterion_ms(f"embed/{tokens}", seconds), peers)
    print_row("Load", criterion_ms("load", seconds), [median_ms(load, seconds) for load in loaders])
    print("\nResident MiB: {before} before loading, {peak} at the peak, {released} after release".format_map(memory))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=3, help="how long to measure each figure")
    compare(parser.parse_args().seconds)


if __name__ == "__main__":
    main()
