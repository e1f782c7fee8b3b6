"""Ensemble baselines: how far a panel of judges agrees, how often it is right, and what it costs."""
