"""Arguments that mean the same on the app-server and the exec route."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..errors import ValidationError

if TYPE_CHECKING:
    from codexkit_protocol import options as option_types, raw

    from .._typed.output import Output


def structured(output: Any, options: dict[str, Any]) -> tuple[Output | None, dict[str, Any]]:
    """The parser for `output=`, and the options with its schema."""
    if output is None:
        return None, options
    from .._typed.output import output_for

    parser = output_for(output)
    added: option_types.TurnOptions = {"output_schema": parser.schema}
    if any(options.get(name) for name in added):
        raise ValidationError("give output or output_schema, not both")
    return parser, {**options, **added}


def review_target(
    instructions: str | None,
    uncommitted: bool,
    base: str | None,
    commit: str | None,
    title: str | None,
) -> raw.ReviewTarget:
    if uncommitted + sum(value is not None for value in (instructions, base, commit)) > 1:
        raise ValidationError("a review takes one of instructions, uncommitted, base and commit")
    if title is not None and commit is None:
        raise ValidationError("title names a commit, so it needs commit=")
    if instructions is not None:
        custom: raw.CustomReviewTarget = {"type": "custom", "instructions": instructions}
        return custom
    if base is not None:
        branch: raw.BaseBranchReviewTarget = {"type": "baseBranch", "branch": base}
        return branch
    if commit is not None:
        one: raw.CommitReviewTarget = {"type": "commit", "sha": commit}
        if title:
            one["title"] = title
        return one
    changes: raw.UncommittedChangesReviewTarget = {"type": "uncommittedChanges"}
    return changes
