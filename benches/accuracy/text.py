"""Loose comparison of texts."""

import re


def squeezed(text: str) -> str:
    """In lower case, with no spaces or punctuation."""
    return re.sub(r"\W+", "", text.lower())
