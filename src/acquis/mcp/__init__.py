"""`acquis mcp`: memory as four tools, for any client that speaks the Model Context Protocol."""
