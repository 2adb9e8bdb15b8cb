"""What `on_approval` is asked."""

from typing import TypeAlias

from codexkit_protocol import types

ApprovalRequest: TypeAlias = (
    types.CommandExecutionRequestApprovalParams
    | types.FileChangeRequestApprovalParams
    | types.PermissionsRequestApprovalParams
    | types.FormMcpServerElicitationRequestParams
)
