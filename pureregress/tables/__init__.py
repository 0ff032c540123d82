"""Data in: tables, and the reading of files as people really save them."""
