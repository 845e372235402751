"""Text to records and back. Nothing here writes a file."""
