"""Drives `habitude serve` with the official MCP client, and prints what it saw as JSON.

official_mcp.py MODE HABITUDE [OPTION...]
"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main(mode: str, command: list[str]) -> None:
    server = StdioServerParameters(command=command[0], args=[*command[1:], "serve"], env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        tools = (await client.list_tools()).tools
        proposal = (await client.call_tool("review")).structured_content["proposals"][0]
        calls: dict[str, dict[str, object]] = {
            "record": {"event_type": "message", "description": "I prefer concise responses"},
            "context": {},
            "next": {},
            "patterns": {"id": proposal["pattern"]},
            "profile": {},
            "skills": {},
            "approve": {"name": proposal["name"]},
            "forget": {"text": "tomato"},
            "confirm": {"id": proposal["pattern"]},
        }
        results = {name: await client.call_tool(name, arguments) for name, arguments in calls.items()}
        prompts = (await client.list_prompts()).prompts
        prompt = await client.get_prompt(prompts[0].name)
        results["deny"] = await client.call_tool("deny", {"id": proposal["pattern"]})
        seen = {
            "version": client.protocol_version,
            "destructive": [tool.name for tool in tools if tool.annotations and tool.annotations.destructive_hint],
            "failed": [name for name, result in results.items() if result.is_error],
            "results": {name: result.structured_content for name, result in results.items()},
            "prompt": prompt.messages[0].content.model_dump()["text"],
        }
    print(json.dumps(seen))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2:]))
