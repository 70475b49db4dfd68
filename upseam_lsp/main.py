"""The `upseam-lsp` command."""

import argparse
import gc


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="upseam-lsp", description="Upseam's language server. An editor starts it and talks to it over stdio."
    )
    parser.add_argument("--stdio", action="store_true", help="the only transport; some editors always pass this")
    parser.parse_args()

    # The protocol's hundreds of classes live as long as the process; collecting among them only costs time.
    gc.disable()
    from upseam_lsp.handlers import server

    gc.freeze()
    gc.enable()
    server.start_io()
