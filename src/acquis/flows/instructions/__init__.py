"""A person's instructions: `giving` one, `deciding` about one, `showing` them, and their `files`."""
