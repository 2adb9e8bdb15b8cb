"""A Python function as a tool, and a person who approves what leaves the sandbox."""

from codexkit import ApprovalRequest, CallContext, Codex

ORDERS = {7: "shipped", 8: "lost"}


def order_status(order_id: int) -> str:
    """Look up where an order is."""
    return ORDERS[order_id]


def ask(request: ApprovalRequest, call: CallContext) -> bool:
    return input(f"{call.summary}? [y/N] ").strip().lower() == "y"


with Codex() as codex:
    thread = codex.thread_start(sandbox="read-only", tools=[order_status], on_approval=ask)
    print(thread.run("Write the status of order 7 to status.txt.").final_response)
