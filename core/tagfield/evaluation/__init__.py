"""How well each keyword is learned."""
