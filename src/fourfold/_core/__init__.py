"""What every layer shares: errors, estimates, the design of a study, and the document model."""
