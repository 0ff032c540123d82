"""Numbers and users' text, made fit to print."""
