"""Parsers that keep the position of every string."""
