"""The systems whose answers were judged: their scores and ranks, and whether each judge ranks them alike.

`lineup` says which system each item is from, and `scores` turns votes and the reference into numbers.
`ranking` makes the systems' figures from those, and `wording` its sentences.
"""
