from lsprotocol import types

from upseam_lsp.handlers import server


def test_a_notification_leaves_nothing_behind():
    server.protocol.handle_message(types.SetTraceNotification(types.SetTraceParams(types.TraceValue.Messages)))
    assert server.protocol.trace == types.TraceValue.Messages
    assert server.protocol._request_futures == {}
