"""A pygls server that does nothing: it answers each text with no diagnostics. The floor for benchmarks/lsp.py."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

server = LanguageServer("idle", "0", types.TextDocumentSyncKind.Full)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def answer(params):
    document = params.text_document
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(document.uri, [], document.version))


server.start_io()
