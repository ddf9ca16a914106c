"""The MCP server that both transports run. It holds a token, and looks up its user again for every call."""

from collections.abc import Callable
from decimal import Decimal
from importlib.metadata import version
from typing import Any

from asgiref.sync import sync_to_async
from mcp import MCPError, types
from mcp.server import Server

from kb.api.callers import asker_with
from kb.api.mcp.tools import TOOLS, Caller
from kb.api.rest.errors import refusal_for
from kb.errors import Busy

INSTRUCTIONS = (
    "Countersign holds this company's approved answers, approved queries and documents. Call list_agents, then ask. "
    "Give the user verified text word for word, and keep each reply's label and source."
)


def server_for(secret: str, site: str, before_call: Callable[[], None] = lambda: None) -> Server[Any]:
    """`before_call` runs in the call's thread."""

    def call(name: str, arguments: dict[str, Any]) -> types.CallToolResult:
        tool, shape = TOOLS[name]
        try:
            before_call()
            result = tool(Caller(asker_with(secret), site), shape.parse(arguments))
        except Exception as error:
            return _failure(error)
        return types.CallToolResult(
            content=[types.TextContent(text=result.text)], structured_content=_json(result.data)
        )

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. The tools are {', '.join(TOOLS)}.")
        return await sync_to_async(call)(params.name, params.arguments or {})

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=DESCRIBED)

    return Server(
        "countersign",
        title="Countersign",
        version=VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _failure(error: Exception) -> types.CallToolResult:
    """As the tool's result and not the protocol's error, so that the client's model reads the cause."""
    refusal = refusal_for(error)
    message = f"{refusal.at_fault}: {refusal.message}" if refusal.at_fault else refusal.message
    detail = {"message": message} | ({"retry_after": error.retry_after} if isinstance(error, Busy) else {})
    return types.CallToolResult(
        content=[types.TextContent(text=message)], structured_content={"error": detail}, is_error=True
    )


def _json(value: Any) -> Any:
    """The SDK cannot write a decimal as a number. One that a float would round goes as text."""
    if isinstance(value, dict):
        return {name: _json(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_json(inner) for inner in value]
    if isinstance(value, Decimal):
        return float(value) if Decimal(repr(float(value))) == value else f"{value:f}"
    return value


VERSION = version("countersign")
DESCRIBED = [
    types.Tool(
        name=name,
        title=name.replace("_", " ").capitalize(),
        description=" ".join((tool.__doc__ or "").split()),
        input_schema=shape.model_json_schema(),
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
    )
    for name, (tool, shape) in TOOLS.items()
]
