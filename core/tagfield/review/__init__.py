"""Spending a person's attention well."""
