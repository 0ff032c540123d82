"""Exact numbers: columns of integers, rounding once, and the t and F distributions."""
