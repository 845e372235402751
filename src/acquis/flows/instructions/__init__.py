"""A person's instructions: they are given, decided on and shown, and never voted on."""
