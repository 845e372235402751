"""What each operation of the facade does: load what it needs, ask the scribes, commit the plan."""
