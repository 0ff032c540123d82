"""Whether to trust a fit, why, and what to do next.

Read `diagnosis` first: it is one pass of six steps, and names the file of each. A step examines a
`Trial`, and answers with a `Fault` and its `Remedy`. The tests that have names are in `classical`
and `durbin_watson`, and `checkup` is the report.
"""
