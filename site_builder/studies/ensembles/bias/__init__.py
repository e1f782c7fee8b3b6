"""Whether a judge favours a position, long answers or its own family, with the reference held fixed.

`lengths` finds the answers' lengths, `terms` fits each judge, and `wording` makes the verdict's sentence.
"""
