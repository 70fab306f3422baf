"""Links, dependencies, standing and staleness."""
