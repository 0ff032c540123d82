"""What only size needs. Each module here gives the engine's own results, by a quicker way.

A reader who wants the mathematics can skip all of it.
"""
