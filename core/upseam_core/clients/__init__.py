"""Where each client keeps servers and tool names. Data only: a new client is a row in `table.py`."""
