"""The state of the table and of the files that it keeps, as plain data. Nothing here needs a display."""
