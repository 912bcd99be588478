"""The rows of the table that `run.py` prints, a module for each group."""
