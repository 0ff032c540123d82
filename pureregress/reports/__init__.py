"""Results in words: the summary and the worked steps."""
