"""`acquis mcp`: memory as three tools, for any client that speaks the Model Context Protocol."""
