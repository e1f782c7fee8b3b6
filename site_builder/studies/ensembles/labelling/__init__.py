"""True labels from a blind random sample.

`draw` picks the items and records them. `blind` makes the sheet that people fill in, without anything that
could sway them. `labelled` reads the filled sheets as the truth, and `sample` says what that truth is worth.
"""
