"""What the tests of access share."""

WRITE, FULL = "workspace-write", "danger-full-access"


def stored(api, route="Codex", **options):
    with api.make(route) as client:
        return client.run("Hello", **options).thread_id


def roots(*paths):
    return {"sandbox_workspace_write": {"writable_roots": [*map(str, paths)]}}


def summary_and_tier(request):
    return request.body["reasoning"].get("summary"), request.body.get("service_tier")
