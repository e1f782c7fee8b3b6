"""Statistics: arrays in, values out. Nothing here knows a file, a judge or a page."""
