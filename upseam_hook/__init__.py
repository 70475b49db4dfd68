"""The command line: git, the commit gate and the report formats."""
