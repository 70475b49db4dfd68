"""Writing the vendor's successor in place of an old name, and nothing else."""
