"""Memory that travels: between machines, and in and out of other tools."""
