"""One reader for each format. Libraries load only when a file of their format is opened."""
