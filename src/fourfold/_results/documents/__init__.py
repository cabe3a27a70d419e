"""Each kind of result as a document: the tables and notes that the terminal shows, and reports build on."""
