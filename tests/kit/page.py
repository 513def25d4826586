"""Stand in for the viewer: send a figure its requests, and keep what comes back."""

import asyncio
import base64
import io

from PIL import Image


def shown(live):
    return live._session.view.frame


def picture_of(frame):
    return Image.open(io.BytesIO(base64.b64decode(frame["picture"].partition(",")[2])))


def ask(live, kind, **request):
    live._session.on_message({"kind": kind, "ticket": 1, **request})


def drag_ring(live, at, ring=0):
    ask(live, "settle", wish={"ring": ring, "at": at})


class Page:
    def __init__(self, live):
        self.live = live
        self.frames = {}
        live._session.view.send = self._receive

    def _receive(self, message):
        if message["kind"] == "drop":
            self.frames.clear()
        for frame in message.get("frames", []):
            self.frames[frame["state"]] = frame

    def plan(self, *states, hand=None, received=0):
        wishes = [{"state": list(state)} for state in states]
        hand = hand and {"state": list(hand), "free": [0]}
        ask(self.live, "plan", wishes=wishes, hand=hand, held=list(self.frames), received=received)

    async def finished(self):
        session = self.live._session
        while session._ahead._scheduled or session._timer:
            await asyncio.sleep(0.001)

    def planned(self, *states, **options):
        async def run():
            self.plan(*states, **options)
            await self.finished()

        asyncio.run(run())
        return self.frames
