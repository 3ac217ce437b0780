"""`backtrack mcp`: a session as tools for another agent. Only `server` and `relay` import the SDK."""
