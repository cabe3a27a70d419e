"""How often fourfold's intervals hold the truth, by simulation."""
