"""Keep one visitor's messages from costing the others."""

import json
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

LARGEST_MESSAGE = 1 << 20  # a sample of writing fits, even at four bytes a character

# After any visitor's key, Shiny tells every visitor that nothing changed. The page has no Shiny
# outputs, so it needs none of these, and sending them is most of the work on a busy server.
_NO_NEWS = {
    '{"values": {}, "inputMessages": [], "errors": {}}',
    '{"busy": "busy"}',
    '{"busy": "idle"}',
}
ANSWER = "nextword.answer"  # where a visitor's connection keeps its coroutine for queries
_TOO_BIG = 1009  # the WebSocket close code


def filter_frames(app: ASGIApp) -> ASGIApp:
    """Middleware that drops empty news, and closes a connection that sends too much at once.

    A message that is only a key's query is answered here, since Shiny would follow it with a turn
    of work for every other visitor.
    """

    async def filtered(scope: Scope, receive: Receive, send: Send) -> None:
        async def receive_small() -> Message:
            message = await receive()
            while ANSWER in scope and (query := _lone_query(message.get("text") or "")):
                await scope[ANSWER](query)
                message = await receive()
            if len(message.get("text") or message.get("bytes") or "") > LARGEST_MESSAGE:
                await send({"type": "websocket.close", "code": _TOO_BIG})
                return {"type": "websocket.disconnect", "code": _TOO_BIG}
            return message

        async def send_news(message: Message) -> None:
            if message.get("text") not in _NO_NEWS:
                await send(message)

        await app(scope, receive_small, send_news)

    return filtered


def _lone_query(frame: str) -> object:
    if len(frame) <= LARGEST_MESSAGE:
        with suppress(ValueError, RecursionError):
            match json.loads(frame):
                case {"method": "update", "data": {"query": query, **others}} if not others:
                    return query
    return None
