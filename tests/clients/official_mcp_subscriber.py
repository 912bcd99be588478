"""Subscribes to `habitude serve` with the official MCP client, is its runner once, and prints what it saw as JSON.

official_mcp_subscriber.py MODE HABITUDE [OPTION...]
"""

import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack
from typing import Any

from mcp import Client, StdioServerParameters

NOTICES, RUNS = "habitude://notices", "habitude://runs"


async def main(mode: str, command: list[str]) -> None:
    server = StdioServerParameters(command=command[0], args=[*command[1:], "serve"], env=dict(os.environ))
    updated: asyncio.Queue[str] = asyncio.Queue()

    async def hear(message: object) -> None:
        if uri := getattr(getattr(message, "params", None), "uri", None):
            updated.put_nowait(str(uri))

    async def read(uri: str) -> dict[str, Any]:
        return dict(json.loads((await client.read_resource(uri)).contents[0].model_dump()["text"]))

    async def changed(uri: str) -> dict[str, Any]:
        while (await updated.get() if mode == "legacy" else getattr(await anext(stream), "uri", None)) != uri:
            pass
        return await read(uri)

    async with (
        asyncio.timeout(120),
        Client(server, mode=mode, message_handler=hear) as client,
        AsyncExitStack() as stack,
    ):
        uris = [str(resource.uri) for resource in (await client.list_resources()).resources]
        if mode == "legacy":
            for uri in uris:
                await client.subscribe_resource(uri)
        else:
            stream = await stack.enter_async_context(client.listen(resource_subscriptions=uris))
        notice = (await changed(NOTICES))["notices"][0]
        mended = {"new_name": "tomatoes", "when": 'after "door open", within 10 minutes', "schedule": True}
        await client.call_tool("approve", {"name": notice["proposal"]["name"], **mended})
        await client.call_tool("record", {"event_type": "state", "description": "door open"})
        run = (await changed(RUNS))["runs"][0]
        await client.call_tool("finish_run", {"id": run["id"], "outcome": "completed"})
        print(json.dumps({"resources": uris, "notice": notice, "run": run, "runs_left": (await read(RUNS))["runs"]}))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2:]))
