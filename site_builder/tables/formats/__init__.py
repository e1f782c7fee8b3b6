"""Files of each format as grids of text. Nothing here knows what a vote is."""
