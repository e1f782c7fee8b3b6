"""Re-exports the two-sample tests of `significance`."""

from site_builder.stats.significance import MannWhitney, mann_whitney, paired_change

__all__ = ["MannWhitney", "mann_whitney", "paired_change"]
