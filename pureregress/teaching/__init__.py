"""For a class: the working of a fit, problems to practise on, and example tables."""
