"""One query language, for the window and the command line."""
