"""Can a team of five carry the product's defaults? docs/workload.md gives the method."""
