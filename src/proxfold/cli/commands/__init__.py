"""One module per command, with a function of the same name and no heavy import at its top."""
