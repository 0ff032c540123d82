"""The statistics of a fit, on the core's exact columns. It knows no formula, table or report.

Read it in this order: `sums`, `elimination`, `least_squares`, `inference`, `matrix`,
`diagnostics`. A reader who wants the mathematics can skip `rank` and all of `large`.
"""
