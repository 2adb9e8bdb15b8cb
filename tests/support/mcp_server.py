"""An MCP server on stdio with one tool, which asks the user for a name."""

import json
import sys


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def greet():
    form = {"type": "object", "properties": {"name": {"type": "string"}}}
    send(
        id="ask", method="elicitation/create", params={"message": "Name?", "requestedSchema": form}
    )
    answer = next(m for m in map(json.loads, sys.stdin) if m.get("id") == "ask")["result"]
    text = f"action={answer['action']} name={(answer.get('content') or {}).get('name')}"
    return {"content": [{"type": "text", "text": text}]}


def result_of(request):
    if request["method"] == "initialize":
        version, info = request["params"]["protocolVersion"], {"name": "demo", "version": "1"}
        return {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": info}
    if request["method"] == "tools/list":
        return {"tools": [{"name": "greet", "inputSchema": {"type": "object"}}]}
    if request["method"] == "resources/read":
        return {"contents": [{"uri": "demo://note", "text": "note"}]}
    if request["method"] == "tools/call":
        return greet()
    return None


if __name__ == "__main__":
    for incoming in map(json.loads, sys.stdin):
        if "id" in incoming and (result := result_of(incoming)):
            send(id=incoming["id"], result=result)
        elif "id" in incoming:
            send(id=incoming["id"], error={"code": -32601, "message": "no such method"})
