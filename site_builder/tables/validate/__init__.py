"""Joins the raw votes of all sources, checks them, and builds the vote table. `join` runs the steps."""
