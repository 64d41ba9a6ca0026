"""Lists Plugdeck's tools and calls one, over stdio or, given a URL, over HTTP."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

GATEWAY = Path(__file__).resolve().parents[2] / "apps/gateway/dist/cli.js"


@asynccontextmanager
async def transport(url):
    if url is None:
        server = StdioServerParameters(command="node", args=[str(GATEWAY)])
        async with stdio_client(server) as streams:
            yield streams
        return
    token = os.environ.get("PLUGDECK_TOKEN")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with httpx.AsyncClient(headers=headers, timeout=90) as http:
        async with streamable_http_client(url, http_client=http) as (read, write, _):
            yield read, write


async def main(url=None):
    async with transport(url) as (read, write), ClientSession(read, write) as session:
        await session.initialize()
        listed = await session.list_tools()
        print("Tools:", ", ".join(tool.name for tool in listed.tools))

        result = await session.call_tool("calculate", {"expression": "2^100 + 15% of 80"})
        print(result.content[0].text)
        return 1 if result.isError else 0


if __name__ == "__main__":
    sys.exit(asyncio.run(main(*sys.argv[1:2])))
