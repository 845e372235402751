"""What happens in an agent's session, whichever client it runs in.

    payload or transcript ─▶ adapter ─▶ event ─▶ step ─▶ effects ─▶ runner ─▶ adapter ─▶ reply

`core` decides, and touches nothing. `runner` does what it asks, with the brain's index and a host:
`live` for a session that is going on, `replay` for a recorded one. `caller` is a session as the MCP
server and the agent's shell see it.
"""
