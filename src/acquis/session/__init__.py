"""What happens in an agent's session, whichever client it runs in."""
