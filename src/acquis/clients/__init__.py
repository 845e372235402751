"""Wires Acquis into the settings of agent clients, takes it out again, and checks the wiring."""
