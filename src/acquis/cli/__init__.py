"""The command line. Each command parses its arguments, calls the facade, and shows the result."""
