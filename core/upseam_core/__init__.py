"""The catalog, the readers, the verdicts and the fixes that both front ends share."""
