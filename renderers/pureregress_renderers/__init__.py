"""The built-in renderers: `text`, `svg` and `mpl`. They know figures, not statistics."""
