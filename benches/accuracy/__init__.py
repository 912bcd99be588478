"""The accuracy checks that `run.py` prints. They drive a binary from outside, through its commands."""
