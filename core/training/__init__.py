"""Fits the weights of the conversation reader."""
