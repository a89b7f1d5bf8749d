"""The set-up's ``light``: how it is described, read, and used to inspect a plate."""
