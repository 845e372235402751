"""Acquis: a memory that AI coding agents have to earn."""
