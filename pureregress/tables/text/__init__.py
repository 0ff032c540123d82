"""Reading a text file as people really save it. Start at `reader`."""
