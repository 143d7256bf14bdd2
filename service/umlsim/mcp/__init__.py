"""The client's reading calls as tools for agents, by the Model Context Protocol."""
