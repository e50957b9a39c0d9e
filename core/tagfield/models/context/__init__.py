"""Edges between pictures: the same keyword on pictures near in time, place, folder and sequence."""
