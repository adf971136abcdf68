"""`visionqa mcp`: the tools through which a coding agent looks at a page and checks its own code."""
