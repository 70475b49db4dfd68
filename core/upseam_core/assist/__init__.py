"""What an editor asks beyond findings: a name's description, completions, and edits to the settings."""
