"""Slots and known names in, references out."""
