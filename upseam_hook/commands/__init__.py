"""One module for each verb. Each has a `run` that takes the options by name and returns the exit status."""
