"""The concept graph, as a person explores it."""
