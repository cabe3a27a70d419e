"""Documents drawn in each output format."""
