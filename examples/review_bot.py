"""Review the uncommitted changes, and exit 1 if anything must be fixed."""

import sys
from dataclasses import dataclass
from typing import Literal

from codexkit import Codex


@dataclass
class Finding:
    file: str
    severity: Literal["nit", "bug"]
    comment: str
    line: int | None = None


@dataclass
class Review:
    summary: str
    findings: list[Finding]


with Codex() as codex:
    prompt = "Review the uncommitted changes."
    review = codex.run(prompt, output=Review, sandbox="read-only", timeout=900).output

print(review.summary)
for finding in review.findings:
    print(f"{finding.file}:{finding.line or 1}: {finding.severity}: {finding.comment}")
sys.exit(any(finding.severity == "bug" for finding in review.findings))
