"""Which server a name belongs to."""
