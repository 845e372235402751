"""The rules of a session: `step(state, event)` gives the next state and the effects to perform.

Nothing here knows a disk, a clock, git or a client. A *thread* is one conversation of a session:
the main one, or a subagent's.
"""
