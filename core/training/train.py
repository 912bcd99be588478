#!/usr/bin/env python3
"""Fits the reader's weights and writes them to core/src/reader/weights.bin. See README.md."""

import argparse
import sys
from pathlib import Path

# The script is inside the package that it imports.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from training.fit import TARGET, WEIGHTS, Trainer

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that docs/accuracy.md describes")
    WEIGHTS.write_bytes(Trainer(parser.parse_args().data, TARGET).weights())
