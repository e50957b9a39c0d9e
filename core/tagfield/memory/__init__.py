"""What an open project has worked out and keeps in memory: the types of `Project`'s parts."""
