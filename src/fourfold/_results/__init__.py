"""The result types, and the documents that they turn into."""
