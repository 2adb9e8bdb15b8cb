"""Each failure that a provider can cause, with its kind, HTTP status and whether it may pass."""

from codexkit.testing import fail

# Codex passes on the provider's own words for these, so the message does not tell the kind.
IN_THE_PROVIDERS_WORDS = [
    (fail(400, code="cyber_policy"), "cyberPolicy", None, False),
    (fail(400, code="bio_policy"), "bioPolicy", None, False),
    (fail(400, code="misalignment_policy_violation"), "misalignmentPolicyViolation", None, False),
    (fail(404, code="model_not_found"), "modelNotFound", None, False),
    (fail(403, code="inference_hook_denied"), "inferenceHookDenied", None, False),
]
IN_CODEXS_WORDS = [
    (fail(400), "other", None, False),
    (fail(200, code="content_filter"), "other", None, False),
    (fail(200), "responseStreamDisconnected", None, True),
    (fail(401), "httpConnectionFailed", 401, False),
    (fail(503), "httpConnectionFailed", 503, True),
    (fail(429), "responseTooManyFailedAttempts", 429, True),
    (fail(500), "internalServerError", None, True),
    (fail(200, code="rate_limit_exceeded"), "rateLimitExceeded", None, True),
    (fail(503, code="server_is_overloaded"), "serverOverloaded", None, True),
    (fail(429, code="flex_unavailable"), "flexUnavailable", None, True),
    (fail(503, code="policy_capacity_unavailable"), "policyCapacityUnavailable", None, True),
    (fail(429, code="insufficient_quota"), "usageLimitExceeded", None, False),
    (fail(429, code="usage_limit_reached"), "usageLimitExceeded", None, False),
    (fail(429, code="usage_not_included"), "usageLimitExceeded", None, False),
    (fail(429, code="api_key_spend_limit_exceeded"), "apiKeySpendLimitExceeded", None, False),
    (fail(429, code="project_spend_limit_exceeded"), "projectSpendLimitExceeded", None, False),
    (
        fail(429, code="organization_spend_limit_exceeded"),
        "organizationSpendLimitExceeded",
        None,
        False,
    ),
    # Last, since the thread's next turn would begin by compacting.
    (fail(200, code="context_length_exceeded"), "contextWindowExceeded", None, False),
]
FAILURES = IN_THE_PROVIDERS_WORDS + IN_CODEXS_WORDS
