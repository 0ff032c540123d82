"""Results as figures, still free of any drawing."""
