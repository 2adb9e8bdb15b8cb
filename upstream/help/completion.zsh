#compdef codex

autoload -U is-at-least

_codex() {
    typeset -A opt_args
    typeset -a _arguments_options
    local ret=1

    if is-at-least 5.2; then
        _arguments_options=(-s -S -C)
    else
        _arguments_options=(-s -C)
    fi

    local context curcontext="$curcontext" state line
    _arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--remote=[Connect the TUI to a remote app server endpoint]:ADDR:_default' \
'--remote-auth-token-env=[Name of the environment variable containing the bearer token to send to a remote app server websocket]:ENV_VAR:_default' \
'*-i+[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'*--image=[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--local-provider=[Specify which local provider to use (lmstudio or ollama). If not specified with --oss, will use config default or show selection]:OSS_PROVIDER:_default' \
'-p+[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'--profile=[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'-s+[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'--sandbox=[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'-C+[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'--cd=[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'*--add-dir=[Additional directories that should be writable alongside the primary workspace]:DIR:_files -/' \
'-a+[Configure when the model requires human approval before executing a command]:APPROVAL_POLICY:((on-request\:"The model decides when to ask the user for approval"
never\:"Never ask for user approval Execution failures are immediately returned to the model"))' \
'--ask-for-approval=[Configure when the model requires human approval before executing a command]:APPROVAL_POLICY:((on-request\:"The model decides when to ask the user for approval"
never\:"Never ask for user approval Execution failures are immediately returned to the model"))' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--oss[Use open-source provider]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'(-a --ask-for-approval)--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'(-s --sandbox --dangerously-bypass-approvals-and-sandbox -a --ask-for-approval)--approve-for-me[Route approval requests through automatic review using the workspace-write sandbox]' \
'--search[Enable live web search. When enabled, the native Responses \`web_search\` tool is available to the model (no per‑call approval)]' \
'--no-alt-screen[Disable alternate screen mode]' \
'--no-daemon[Run without the shared background server, even if it is already running]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'-V[Print version]' \
'--version[Print version]' \
'::prompt -- Optional user prompt to start the session:' \
":: :_codex_commands" \
"*::: :->codex-cli" \
&& ret=0
    case $state in
    (codex-cli)
        words=($line[2] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-command-$line[2]:"
        case $line[2] in
            (agents)
_arguments "${_arguments_options[@]}" : \
'--remote=[Connect the TUI to a remote app server endpoint]:ADDR:_default' \
'--remote-auth-token-env=[Name of the environment variable containing the bearer token to send to a remote app server websocket]:ENV_VAR:_default' \
'-C+[Use this directory for new tasks on a remote server]:DIR:_files' \
'--cd=[Use this directory for new tasks on a remote server]:DIR:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--no-daemon[Run the agents overview with an embedded app server]' \
'--no-alt-screen[Disable alternate screen mode]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(tcp-tunnel)
_arguments "${_arguments_options[@]}" : \
'--proxy-url=[Verified HTTPS gateway origin]:PROXY_URL:_default' \
'(--target)--environment-id=[Canonical Cloud environment ID]:ENVIRONMENT_ID:_default' \
'--port=[Published SSH port]:PORT:_default' \
'(--environment-id)--target=[ERS-issued legacy CONNECT authority; requires a private token file]:TARGET:_default' \
'--token-file=[One-use bearer in a private file, supplied by Desktop. Never read from SSH stdin]:TOKEN_FILE:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(exec)
_arguments "${_arguments_options[@]}" : \
'--remote=[Connect to an existing app server]:ADDR:_default' \
'--remote-auth-token-env=[Environment variable containing the remote WebSocket bearer token]:ENV_VAR:_default' \
'*-i+[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'*--image=[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'--local-provider=[Specify which local provider to use (lmstudio or ollama). If not specified with --oss, will use config default or show selection]:OSS_PROVIDER:_default' \
'-p+[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'--profile=[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'-s+[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'--sandbox=[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'-C+[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'--cd=[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'*--add-dir=[Additional directories that should be writable alongside the primary workspace]:DIR:_files -/' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--thread-source=[Source classification for newly created or forked threads]:SOURCE:_default' \
'--cyber-access-program=[Request an experimental Cyber access program for this turn (OpenAI provider only). Omit to use server defaults. Not supported with review; fork requires a prompt]:PROGRAM:(standard daybreak_blue daybreak_red)' \
'--output-schema=[Path to a JSON Schema file describing the model'\''s final response shape]:FILE:_files' \
'--color=[Specifies color settings for use in the output]:COLOR:(always never auto)' \
'-o+[Specifies file where the last message from the agent should be written]:FILE:_files' \
'--output-last-message=[Specifies file where the last message from the agent should be written]:FILE:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--oss[Use open-source provider]' \
'(-s --sandbox --dangerously-bypass-approvals-and-sandbox)--approve-for-me[Route approval requests through automatic review using the workspace-write sandbox]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--skip-git-repo-check[Allow running Codex outside a Git repository]' \
'--trust[Save trust for this project and future chats, including MCP commands outside the sandbox. Persists even with --ephemeral. Does not override an explicitly untrusted project]' \
'--ephemeral[Run without persisting session files to disk]' \
'--ignore-user-config[Do not load \`\$CODEX_HOME/config.toml\`; auth still uses \`CODEX_HOME\`]' \
'--ignore-rules[Do not load user or project execpolicy \`.rules\` files]' \
'--json[Print events to stdout as JSONL]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'-V[Print version]' \
'--version[Print version]' \
'::prompt -- Initial instructions for the agent. If not provided as an argument (or if `-` is used), instructions are read from stdin. If stdin is piped and a prompt is also provided, stdin is appended as a `<stdin>` block:' \
":: :_codex__exec_commands" \
"*::: :->exec" \
&& ret=0

    case $state in
    (exec)
        words=($line[2] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-exec-command-$line[2]:"
        case $line[2] in
            (resume)
_arguments "${_arguments_options[@]}" : \
'*-i+[Optional image(s) to attach to the prompt sent after resuming]:FILE:_files' \
'*--image=[Optional image(s) to attach to the prompt sent after resuming]:FILE:_files' \
'--remote=[Connect to an existing app server]:ADDR:_default' \
'--remote-auth-token-env=[Environment variable containing the remote WebSocket bearer token]:ENV_VAR:_default' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--thread-source=[Source classification for newly created or forked threads]:SOURCE:_default' \
'--cyber-access-program=[Request an experimental Cyber access program for this turn (OpenAI provider only). Omit to use server defaults. Not supported with review; fork requires a prompt]:PROGRAM:(standard daybreak_blue daybreak_red)' \
'--output-schema=[Path to a JSON Schema file describing the model'\''s final response shape]:FILE:_files' \
'-o+[Specifies file where the last message from the agent should be written]:FILE:_files' \
'--output-last-message=[Specifies file where the last message from the agent should be written]:FILE:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--last[Resume the most recent recorded session (newest) without specifying an id]' \
'--all[Show all sessions (disables cwd filtering)]' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--skip-git-repo-check[Allow running Codex outside a Git repository]' \
'--trust[Save trust for this project and future chats, including MCP commands outside the sandbox. Persists even with --ephemeral. Does not override an explicitly untrusted project]' \
'--ephemeral[Run without persisting session files to disk]' \
'--ignore-user-config[Do not load \`\$CODEX_HOME/config.toml\`; auth still uses \`CODEX_HOME\`]' \
'--ignore-rules[Do not load user or project execpolicy \`.rules\` files]' \
'--json[Print events to stdout as JSONL]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'::session_id -- Conversation/session id (UUID) or thread name. UUIDs take precedence if it parses. If omitted, use --last to pick the most recent recorded session:_default' \
'::prompt -- Prompt to send after resuming the session. If `-` is used, read from stdin:' \
&& ret=0
;;
(fork)
_arguments "${_arguments_options[@]}" : \
'*-i+[Optional image(s) to attach to the prompt sent after forking]:FILE:_files' \
'*--image=[Optional image(s) to attach to the prompt sent after forking]:FILE:_files' \
'--remote=[Connect to an existing app server]:ADDR:_default' \
'--remote-auth-token-env=[Environment variable containing the remote WebSocket bearer token]:ENV_VAR:_default' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--thread-source=[Source classification for newly created or forked threads]:SOURCE:_default' \
'--cyber-access-program=[Request an experimental Cyber access program for this turn (OpenAI provider only). Omit to use server defaults. Not supported with review; fork requires a prompt]:PROGRAM:(standard daybreak_blue daybreak_red)' \
'--output-schema=[Path to a JSON Schema file describing the model'\''s final response shape]:FILE:_files' \
'-o+[Specifies file where the last message from the agent should be written]:FILE:_files' \
'--output-last-message=[Specifies file where the last message from the agent should be written]:FILE:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--skip-git-repo-check[Allow running Codex outside a Git repository]' \
'--trust[Save trust for this project and future chats, including MCP commands outside the sandbox. Persists even with --ephemeral. Does not override an explicitly untrusted project]' \
'--ephemeral[Run without persisting session files to disk]' \
'--ignore-user-config[Do not load \`\$CODEX_HOME/config.toml\`; auth still uses \`CODEX_HOME\`]' \
'--ignore-rules[Do not load user or project execpolicy \`.rules\` files]' \
'--json[Print events to stdout as JSONL]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':session_id -- Conversation/session id (UUID) or thread name to fork:_default' \
'::prompt -- Optional prompt to send after forking. If `-` is used, read from stdin:' \
&& ret=0
;;
(review)
_arguments "${_arguments_options[@]}" : \
'(--uncommitted --commit)--base=[Review changes against the given base branch]:BRANCH:_default' \
'(--uncommitted --base)--commit=[Review the changes introduced by a commit]:SHA:_default' \
'--title=[Optional commit title to display in the review summary]:TITLE:_default' \
'--remote=[Connect to an existing app server]:ADDR:_default' \
'--remote-auth-token-env=[Environment variable containing the remote WebSocket bearer token]:ENV_VAR:_default' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--thread-source=[Source classification for newly created or forked threads]:SOURCE:_default' \
'--cyber-access-program=[Request an experimental Cyber access program for this turn (OpenAI provider only). Omit to use server defaults. Not supported with review; fork requires a prompt]:PROGRAM:(standard daybreak_blue daybreak_red)' \
'--output-schema=[Path to a JSON Schema file describing the model'\''s final response shape]:FILE:_files' \
'-o+[Specifies file where the last message from the agent should be written]:FILE:_files' \
'--output-last-message=[Specifies file where the last message from the agent should be written]:FILE:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'(--base --commit)--uncommitted[Review staged, unstaged, and untracked changes]' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--skip-git-repo-check[Allow running Codex outside a Git repository]' \
'--trust[Save trust for this project and future chats, including MCP commands outside the sandbox. Persists even with --ephemeral. Does not override an explicitly untrusted project]' \
'--ephemeral[Run without persisting session files to disk]' \
'--ignore-user-config[Do not load \`\$CODEX_HOME/config.toml\`; auth still uses \`CODEX_HOME\`]' \
'--ignore-rules[Do not load user or project execpolicy \`.rules\` files]' \
'--json[Print events to stdout as JSONL]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'::prompt -- Custom review instructions. If `-` is used, read from stdin:' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__exec__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-exec-help-command-$line[1]:"
        case $line[1] in
            (resume)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(fork)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(review)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(e)
_arguments "${_arguments_options[@]}" : \
'--remote=[Connect to an existing app server]:ADDR:_default' \
'--remote-auth-token-env=[Environment variable containing the remote WebSocket bearer token]:ENV_VAR:_default' \
'*-i+[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'*--image=[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'--local-provider=[Specify which local provider to use (lmstudio or ollama). If not specified with --oss, will use config default or show selection]:OSS_PROVIDER:_default' \
'-p+[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'--profile=[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'-s+[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'--sandbox=[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'-C+[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'--cd=[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'*--add-dir=[Additional directories that should be writable alongside the primary workspace]:DIR:_files -/' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--thread-source=[Source classification for newly created or forked threads]:SOURCE:_default' \
'--cyber-access-program=[Request an experimental Cyber access program for this turn (OpenAI provider only). Omit to use server defaults. Not supported with review; fork requires a prompt]:PROGRAM:(standard daybreak_blue daybreak_red)' \
'--output-schema=[Path to a JSON Schema file describing the model'\''s final response shape]:FILE:_files' \
'--color=[Specifies color settings for use in the output]:COLOR:(always never auto)' \
'-o+[Specifies file where the last message from the agent should be written]:FILE:_files' \
'--output-last-message=[Specifies file where the last message from the agent should be written]:FILE:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--oss[Use open-source provider]' \
'(-s --sandbox --dangerously-bypass-approvals-and-sandbox)--approve-for-me[Route approval requests through automatic review using the workspace-write sandbox]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--skip-git-repo-check[Allow running Codex outside a Git repository]' \
'--trust[Save trust for this project and future chats, including MCP commands outside the sandbox. Persists even with --ephemeral. Does not override an explicitly untrusted project]' \
'--ephemeral[Run without persisting session files to disk]' \
'--ignore-user-config[Do not load \`\$CODEX_HOME/config.toml\`; auth still uses \`CODEX_HOME\`]' \
'--ignore-rules[Do not load user or project execpolicy \`.rules\` files]' \
'--json[Print events to stdout as JSONL]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'-V[Print version]' \
'--version[Print version]' \
'::prompt -- Initial instructions for the agent. If not provided as an argument (or if `-` is used), instructions are read from stdin. If stdin is piped and a prompt is also provided, stdin is appended as a `<stdin>` block:' \
":: :_codex__exec_commands" \
"*::: :->exec" \
&& ret=0

    case $state in
    (exec)
        words=($line[2] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-exec-command-$line[2]:"
        case $line[2] in
            (resume)
_arguments "${_arguments_options[@]}" : \
'*-i+[Optional image(s) to attach to the prompt sent after resuming]:FILE:_files' \
'*--image=[Optional image(s) to attach to the prompt sent after resuming]:FILE:_files' \
'--remote=[Connect to an existing app server]:ADDR:_default' \
'--remote-auth-token-env=[Environment variable containing the remote WebSocket bearer token]:ENV_VAR:_default' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--thread-source=[Source classification for newly created or forked threads]:SOURCE:_default' \
'--cyber-access-program=[Request an experimental Cyber access program for this turn (OpenAI provider only). Omit to use server defaults. Not supported with review; fork requires a prompt]:PROGRAM:(standard daybreak_blue daybreak_red)' \
'--output-schema=[Path to a JSON Schema file describing the model'\''s final response shape]:FILE:_files' \
'-o+[Specifies file where the last message from the agent should be written]:FILE:_files' \
'--output-last-message=[Specifies file where the last message from the agent should be written]:FILE:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--last[Resume the most recent recorded session (newest) without specifying an id]' \
'--all[Show all sessions (disables cwd filtering)]' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--skip-git-repo-check[Allow running Codex outside a Git repository]' \
'--trust[Save trust for this project and future chats, including MCP commands outside the sandbox. Persists even with --ephemeral. Does not override an explicitly untrusted project]' \
'--ephemeral[Run without persisting session files to disk]' \
'--ignore-user-config[Do not load \`\$CODEX_HOME/config.toml\`; auth still uses \`CODEX_HOME\`]' \
'--ignore-rules[Do not load user or project execpolicy \`.rules\` files]' \
'--json[Print events to stdout as JSONL]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'::session_id -- Conversation/session id (UUID) or thread name. UUIDs take precedence if it parses. If omitted, use --last to pick the most recent recorded session:_default' \
'::prompt -- Prompt to send after resuming the session. If `-` is used, read from stdin:' \
&& ret=0
;;
(fork)
_arguments "${_arguments_options[@]}" : \
'*-i+[Optional image(s) to attach to the prompt sent after forking]:FILE:_files' \
'*--image=[Optional image(s) to attach to the prompt sent after forking]:FILE:_files' \
'--remote=[Connect to an existing app server]:ADDR:_default' \
'--remote-auth-token-env=[Environment variable containing the remote WebSocket bearer token]:ENV_VAR:_default' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--thread-source=[Source classification for newly created or forked threads]:SOURCE:_default' \
'--cyber-access-program=[Request an experimental Cyber access program for this turn (OpenAI provider only). Omit to use server defaults. Not supported with review; fork requires a prompt]:PROGRAM:(standard daybreak_blue daybreak_red)' \
'--output-schema=[Path to a JSON Schema file describing the model'\''s final response shape]:FILE:_files' \
'-o+[Specifies file where the last message from the agent should be written]:FILE:_files' \
'--output-last-message=[Specifies file where the last message from the agent should be written]:FILE:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--skip-git-repo-check[Allow running Codex outside a Git repository]' \
'--trust[Save trust for this project and future chats, including MCP commands outside the sandbox. Persists even with --ephemeral. Does not override an explicitly untrusted project]' \
'--ephemeral[Run without persisting session files to disk]' \
'--ignore-user-config[Do not load \`\$CODEX_HOME/config.toml\`; auth still uses \`CODEX_HOME\`]' \
'--ignore-rules[Do not load user or project execpolicy \`.rules\` files]' \
'--json[Print events to stdout as JSONL]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':session_id -- Conversation/session id (UUID) or thread name to fork:_default' \
'::prompt -- Optional prompt to send after forking. If `-` is used, read from stdin:' \
&& ret=0
;;
(review)
_arguments "${_arguments_options[@]}" : \
'(--uncommitted --commit)--base=[Review changes against the given base branch]:BRANCH:_default' \
'(--uncommitted --base)--commit=[Review the changes introduced by a commit]:SHA:_default' \
'--title=[Optional commit title to display in the review summary]:TITLE:_default' \
'--remote=[Connect to an existing app server]:ADDR:_default' \
'--remote-auth-token-env=[Environment variable containing the remote WebSocket bearer token]:ENV_VAR:_default' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--thread-source=[Source classification for newly created or forked threads]:SOURCE:_default' \
'--cyber-access-program=[Request an experimental Cyber access program for this turn (OpenAI provider only). Omit to use server defaults. Not supported with review; fork requires a prompt]:PROGRAM:(standard daybreak_blue daybreak_red)' \
'--output-schema=[Path to a JSON Schema file describing the model'\''s final response shape]:FILE:_files' \
'-o+[Specifies file where the last message from the agent should be written]:FILE:_files' \
'--output-last-message=[Specifies file where the last message from the agent should be written]:FILE:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'(--base --commit)--uncommitted[Review staged, unstaged, and untracked changes]' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--skip-git-repo-check[Allow running Codex outside a Git repository]' \
'--trust[Save trust for this project and future chats, including MCP commands outside the sandbox. Persists even with --ephemeral. Does not override an explicitly untrusted project]' \
'--ephemeral[Run without persisting session files to disk]' \
'--ignore-user-config[Do not load \`\$CODEX_HOME/config.toml\`; auth still uses \`CODEX_HOME\`]' \
'--ignore-rules[Do not load user or project execpolicy \`.rules\` files]' \
'--json[Print events to stdout as JSONL]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'::prompt -- Custom review instructions. If `-` is used, read from stdin:' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__exec__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-exec-help-command-$line[1]:"
        case $line[1] in
            (resume)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(fork)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(review)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(review)
_arguments "${_arguments_options[@]}" : \
'(--uncommitted --commit)--base=[Review changes against the given base branch]:BRANCH:_default' \
'(--uncommitted --base)--commit=[Review the changes introduced by a commit]:SHA:_default' \
'--title=[Optional commit title to display in the review summary]:TITLE:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--trust[Save trust for this project and future chats, including MCP commands outside the sandbox. Persists even with --ephemeral. Does not override an explicitly untrusted project]' \
'(--base --commit)--uncommitted[Review staged, unstaged, and untracked changes]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'::prompt -- Custom review instructions. If `-` is used, read from stdin:' \
&& ret=0
;;
(login)
_arguments "${_arguments_options[@]}" : \
'--api-key=[(deprecated) Previously accepted the API key directly; now exits with guidance to use --with-api-key]::API_KEY:_default' \
'--experimental_issuer=[EXPERIMENTAL\: Use custom OAuth issuer base URL (advanced) Override the OAuth issuer base URL (advanced)]:URL:_default' \
'--experimental_client-id=[EXPERIMENTAL\: Use custom OAuth client ID (advanced)]:CLIENT_ID:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--with-api-key[Read the API key from stdin (e.g. \`printenv OPENAI_API_KEY | codex login --with-api-key\`)]' \
'--with-access-token[Read the access token from stdin (e.g. \`printenv CODEX_ACCESS_TOKEN | codex login --with-access-token\`)]' \
'--device-auth[]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__login_commands" \
"*::: :->login" \
&& ret=0

    case $state in
    (login)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-login-command-$line[1]:"
        case $line[1] in
            (status)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__login__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-login-help-command-$line[1]:"
        case $line[1] in
            (status)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(git-credential)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':operation:(get store erase capability)' \
&& ret=0
;;
(logout)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(mcp)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__mcp_commands" \
"*::: :->mcp" \
&& ret=0

    case $state in
    (mcp)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-mcp-command-$line[1]:"
        case $line[1] in
            (list)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Output the configured servers as JSON]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(get)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Output the server configuration as JSON]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':name -- Name of the MCP server to display:_default' \
&& ret=0
;;
(add)
_arguments "${_arguments_options[@]}" : \
'*--env=[Environment variables to set when launching the server. Only valid with stdio servers]:KEY=VALUE:_default' \
'--url=[URL for a streamable HTTP MCP server]:URL:_default' \
'--bearer-token-env-var=[Optional environment variable to read for a bearer token. Only valid with streamable HTTP servers]:ENV_VAR:_default' \
'--oauth-client-id=[Optional OAuth client identifier to use for this MCP server]:CLIENT_ID:_default' \
'--oauth-client-secret=[Optional OAuth client secret for the pre-registered client]:CLIENT_SECRET:_default' \
'--oauth-client-registration=[OAuth client-registration strategy for the immediate login only]:AUTO|CIMD|DCR:(auto cimd dcr)' \
'--oauth-resource=[Optional OAuth resource parameter to include during MCP login]:RESOURCE:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':name -- Name for the MCP server configuration:_default' \
'*::command -- Command to launch the MCP server. Use --url for a streamable HTTP server:_default' \
&& ret=0
;;
(remove)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':name -- Name of the MCP server configuration to remove:_default' \
&& ret=0
;;
(login)
_arguments "${_arguments_options[@]}" : \
'*--scopes=[Comma-separated list of OAuth scopes to request]:SCOPE,SCOPE:_default' \
'--oauth-client-registration=[OAuth client-registration strategy for this login only]:AUTO|CIMD|DCR:(auto cimd dcr)' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--no-browser[Print the authorization URL and accept the callback URL without opening a browser]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':name -- Name of the MCP server to authenticate with oauth:_default' \
&& ret=0
;;
(logout)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':name -- Name of the MCP server to deauthenticate:_default' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__mcp__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-mcp-help-command-$line[1]:"
        case $line[1] in
            (list)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(get)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(add)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(remove)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(login)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(logout)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(plugin)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__plugin_commands" \
"*::: :->plugin" \
&& ret=0

    case $state in
    (plugin)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-plugin-command-$line[1]:"
        case $line[1] in
            (add)
_arguments "${_arguments_options[@]}" : \
'-m+[Marketplace name to use when PLUGIN does not include @MARKETPLACE]:MARKETPLACE:_default' \
'--marketplace=[Marketplace name to use when PLUGIN does not include @MARKETPLACE]:MARKETPLACE:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Output install result as JSON]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':plugin -- Plugin selector to install\: either PLUGIN@MARKETPLACE or PLUGIN with --marketplace:_default' \
&& ret=0
;;
(list)
_arguments "${_arguments_options[@]}" : \
'-m+[Only list plugins from this marketplace name]:MARKETPLACE:_default' \
'--marketplace=[Only list plugins from this marketplace name]:MARKETPLACE:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Output plugin list as JSON]' \
'--available[Include uninstalled marketplace plugins in the JSON output]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(marketplace)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__plugin__marketplace_commands" \
"*::: :->marketplace" \
&& ret=0

    case $state in
    (marketplace)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-plugin-marketplace-command-$line[1]:"
        case $line[1] in
            (add)
_arguments "${_arguments_options[@]}" : \
'--ref=[Git ref to fetch for Git marketplace sources]:REF:_default' \
'*--sparse=[Sparse checkout path for Git marketplace sources. Can be repeated]:PATH:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Output add result as JSON]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':source -- Marketplace source\: a local path, owner/repo\[@ref\], HTTPS Git URL, or SSH Git URL:_default' \
&& ret=0
;;
(list)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Output marketplace list as JSON]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(upgrade)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Output upgrade result as JSON]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'::marketplace_name -- Optional configured marketplace name to upgrade. Omit to upgrade all Git marketplaces:_default' \
&& ret=0
;;
(remove)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Output remove result as JSON]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':marketplace_name -- Configured marketplace name to remove:_default' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__plugin__marketplace__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-plugin-marketplace-help-command-$line[1]:"
        case $line[1] in
            (add)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(list)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(upgrade)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(remove)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(remove)
_arguments "${_arguments_options[@]}" : \
'-m+[Marketplace name to use when PLUGIN does not include @MARKETPLACE]:MARKETPLACE:_default' \
'--marketplace=[Marketplace name to use when PLUGIN does not include @MARKETPLACE]:MARKETPLACE:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Output remove result as JSON]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':plugin -- Plugin selector to remove\: either PLUGIN@MARKETPLACE or PLUGIN with --marketplace:_default' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__plugin__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-plugin-help-command-$line[1]:"
        case $line[1] in
            (add)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(list)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(marketplace)
_arguments "${_arguments_options[@]}" : \
":: :_codex__plugin__help__marketplace_commands" \
"*::: :->marketplace" \
&& ret=0

    case $state in
    (marketplace)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-plugin-help-marketplace-command-$line[1]:"
        case $line[1] in
            (add)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(list)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(upgrade)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(remove)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(remove)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(app-server)
_arguments "${_arguments_options[@]}" : \
'--startup-client-info=[ClientInfo JSON used for configuration/auth request identity]:STARTUP_CLIENT_INFO:_default' \
'--cloud-skills-snapshot=[Load frozen cloud skills from a JSON snapshot instead of a live skill service]:PATH:_files' \
'--code-mode-host=[Connect to a remote code-mode host instead of starting a local host]:URL:_default' \
'--listen=[Transport endpoint URL. Supported values\: \`stdio\://\` (default), \`unix\://\`, \`unix\://PATH\`, \`ws\://IP\:PORT\`, \`off\`]:URL:_default' \
'*--plugin-mcp-launch-cwd=[]:PLUGIN_ID:_default:PLUGIN_ID:_default:PLUGIN_ID:_default' \
'*--mcp-launch-cwd=[]:SERVER:_default:SERVER:_default:SERVER:_default' \
'--ws-auth=[Authentication mode for incoming WebSocket connections]:MODE:(capability-token signed-bearer-token)' \
'--ws-token-file=[Absolute path to the capability-token file]:PATH:_files' \
'--ws-token-sha256=[Hex-encoded SHA-256 digest of the capability token]:HEX:_default' \
'--ws-shared-secret-file=[Absolute path to the shared secret file for signed JWT bearer tokens]:PATH:_files' \
'--ws-issuer=[Expected issuer for signed JWT bearer tokens]:ISSUER:_default' \
'--ws-audience=[Expected audience for signed JWT bearer tokens]:AUDIENCE:_default' \
'--ws-max-clock-skew-seconds=[Maximum clock skew when validating signed JWT bearer tokens]:SECONDS:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--startup-sign-out[Sign out using the managed auth path before loading fresh startup requirements]' \
'(--listen --stdio --remote-control --managed-daemon)--print-startup-config[Validate configuration and print requirements as JSON without starting the app server]' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'(--listen)--stdio[Use stdio as the transport (equivalent to \`--listen stdio\://\`)]' \
'--remote-control[Enable remote control for this app-server process without changing persistence]' \
'--managed-daemon[Save loaded threads during managed daemon shutdown]' \
'--analytics-default-enabled[Controls whether analytics are enabled by default]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__app-server_commands" \
"*::: :->app-server" \
&& ret=0

    case $state in
    (app-server)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-app-server-command-$line[1]:"
        case $line[1] in
            (daemon)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__app-server__daemon_commands" \
"*::: :->daemon" \
&& ret=0

    case $state in
    (daemon)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-app-server-daemon-command-$line[1]:"
        case $line[1] in
            (bootstrap)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--remote-control[Launch the managed app-server with remote control enabled]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(start)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(restart)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(update)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--from-cli[Copy and pin this CLI package]' \
'-y[Confirm replacing the daemon package without an interactive prompt]' \
'--yes[Confirm replacing the daemon package without an interactive prompt]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(enable-remote-control)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(disable-remote-control)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(stop)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(version)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(pid-update-loop)
_arguments "${_arguments_options[@]}" : \
'--restore-release=[Authorize one production restoration of this selected release]:RESTORE_RELEASE:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--check-package-ownership[Check support for daemon-owned packages without starting the updater]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__app-server__daemon__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-app-server-daemon-help-command-$line[1]:"
        case $line[1] in
            (bootstrap)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(start)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(restart)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(update)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(enable-remote-control)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(disable-remote-control)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(stop)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(version)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(pid-update-loop)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(proxy)
_arguments "${_arguments_options[@]}" : \
'--sock=[Path to the app-server Unix domain socket to connect to]:SOCKET_PATH:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(generate-ts)
_arguments "${_arguments_options[@]}" : \
'-o+[Output directory where .ts files will be written]:DIR:_files' \
'--out=[Output directory where .ts files will be written]:DIR:_files' \
'-p+[Optional path to the Prettier executable to format generated files]:PRETTIER_BIN:_files' \
'--prettier=[Optional path to the Prettier executable to format generated files]:PRETTIER_BIN:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--experimental[Include experimental methods and fields in the generated output]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(generate-json-schema)
_arguments "${_arguments_options[@]}" : \
'-o+[Output directory where the schema bundle will be written]:DIR:_files' \
'--out=[Output directory where the schema bundle will be written]:DIR:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--experimental[Include experimental methods and fields in the generated output]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(generate-internal-json-schema)
_arguments "${_arguments_options[@]}" : \
'-o+[Output directory where internal JSON Schema artifacts will be written]:DIR:_files' \
'--out=[Output directory where internal JSON Schema artifacts will be written]:DIR:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__app-server__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-app-server-help-command-$line[1]:"
        case $line[1] in
            (daemon)
_arguments "${_arguments_options[@]}" : \
":: :_codex__app-server__help__daemon_commands" \
"*::: :->daemon" \
&& ret=0

    case $state in
    (daemon)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-app-server-help-daemon-command-$line[1]:"
        case $line[1] in
            (bootstrap)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(start)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(restart)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(update)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(enable-remote-control)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(disable-remote-control)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(stop)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(version)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(pid-update-loop)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(proxy)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(generate-ts)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(generate-json-schema)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(generate-internal-json-schema)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(remote-control)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Emit machine-readable JSON]' \
'--no-daemon[Run an embedded app-server in the foreground until Ctrl-C]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__remote-control_commands" \
"*::: :->remote-control" \
&& ret=0

    case $state in
    (remote-control)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-remote-control-command-$line[1]:"
        case $line[1] in
            (start)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Emit machine-readable JSON]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(stop)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Emit machine-readable JSON]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(pair)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Emit machine-readable JSON]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__remote-control__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-remote-control-help-command-$line[1]:"
        case $line[1] in
            (start)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(stop)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(pair)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(completion)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'::shell -- Shell to generate completions for:(bash elvish fish powershell zsh)' \
&& ret=0
;;
(update)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(doctor)
_arguments "${_arguments_options[@]}" : \
'--probe-filesystem-path=[Internal isolated filesystem probe; exits before loading configuration]:PROBE_FILESYSTEM_PATH:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Emit a redacted machine-readable report]' \
'--network-only[Run config, network environment, provider HTTP, and Responses WebSocket checks]' \
'--feedback[Limit database integrity scans when collecting a feedback attachment]' \
'--summary[Only show grouped check rows and the final count summary]' \
'--all[Expand long lists in detailed human output]' \
'--no-color[Disable ANSI color in human output]' \
'--ascii[Use ASCII status labels and separators in human output]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(sandbox)
_arguments "${_arguments_options[@]}" : \
'(-P --permission-profile -C --cd --include-managed-config)--sandbox-state-json=[Opaque JSON value from \`codex/sandbox-state\` to apply directly]:JSON:_default' \
'*--sandbox-state-readable-root=[Add a readable root to the supplied sandbox state. Repeat for multiple roots]:SANDBOX_STATE_READABLE_ROOT:_default' \
'-P+[Named permissions profile to apply from the active configuration stack]:NAME:_default' \
'--permission-profile=[Named permissions profile to apply from the active configuration stack]:NAME:_default' \
'-p+[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE:_default' \
'--profile=[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE:_default' \
'-C+[Working directory used for profile resolution and command execution]:DIR:_files' \
'--cd=[Working directory used for profile resolution and command execution]:DIR:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--transparent-tcp[Route outbound TCP through the managed SOCKS proxy]' \
'--sandbox-state-disable-network[Disable direct network access in the supplied sandbox state]' \
'--include-managed-config[Include managed requirements while resolving an explicit permissions profile]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'::command -- Full command args to run under the Linux sandbox:_default' \
":: :_codex__sandbox_commands" \
"*::: :->sandbox" \
&& ret=0

    case $state in
    (sandbox)
        words=($line[2] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-sandbox-command-$line[2]:"
        case $line[2] in
            (uninstall)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__sandbox__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-sandbox-help-command-$line[1]:"
        case $line[1] in
            (uninstall)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(debug)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__debug_commands" \
"*::: :->debug" \
&& ret=0

    case $state in
    (debug)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-debug-command-$line[1]:"
        case $line[1] in
            (models)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--bundled[Skip refresh and dump only the bundled catalog shipped with this binary]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(app-server)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__debug__app-server_commands" \
"*::: :->app-server" \
&& ret=0

    case $state in
    (app-server)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-debug-app-server-command-$line[1]:"
        case $line[1] in
            (send-message-v2)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':user_message:_default' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__debug__app-server__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-debug-app-server-help-command-$line[1]:"
        case $line[1] in
            (send-message-v2)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(prompt-input)
_arguments "${_arguments_options[@]}" : \
'*-i+[Optional image(s) to attach to the user prompt]:FILE:_files' \
'*--image=[Optional image(s) to attach to the user prompt]:FILE:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'::prompt -- Optional user prompt to append after session context:_default' \
&& ret=0
;;
(trace-reduce)
_arguments "${_arguments_options[@]}" : \
'-o+[Output path for reduced RolloutTrace JSON. Defaults to TRACE_BUNDLE/state.json]:FILE:_files' \
'--output=[Output path for reduced RolloutTrace JSON. Defaults to TRACE_BUNDLE/state.json]:FILE:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':trace_bundle -- Trace bundle directory containing manifest.json and trace.jsonl:_files' \
&& ret=0
;;
(clear-memories)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__debug__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-debug-help-command-$line[1]:"
        case $line[1] in
            (models)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(app-server)
_arguments "${_arguments_options[@]}" : \
":: :_codex__debug__help__app-server_commands" \
"*::: :->app-server" \
&& ret=0

    case $state in
    (app-server)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-debug-help-app-server-command-$line[1]:"
        case $line[1] in
            (send-message-v2)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(prompt-input)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(trace-reduce)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(clear-memories)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(execpolicy)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__execpolicy_commands" \
"*::: :->execpolicy" \
&& ret=0

    case $state in
    (execpolicy)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-execpolicy-command-$line[1]:"
        case $line[1] in
            (check)
_arguments "${_arguments_options[@]}" : \
'*-r+[Paths to execpolicy rule files to evaluate (repeatable)]:PATH:_files' \
'*--rules=[Paths to execpolicy rule files to evaluate (repeatable)]:PATH:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--pretty[Pretty-print the JSON output]' \
'--resolve-host-executables[Resolve absolute program paths against basename rules, gated by any \`host_executable()\` definitions in the loaded policy files]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'*::command -- Command tokens to check against the policy:_default' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__execpolicy__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-execpolicy-help-command-$line[1]:"
        case $line[1] in
            (check)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(apply)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':task_id:_default' \
&& ret=0
;;
(a)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':task_id:_default' \
&& ret=0
;;
(resume)
_arguments "${_arguments_options[@]}" : \
'--remote=[Connect the TUI to a remote app server endpoint]:ADDR:_default' \
'--remote-auth-token-env=[Name of the environment variable containing the bearer token to send to a remote app server websocket]:ENV_VAR:_default' \
'*-i+[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'*--image=[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--local-provider=[Specify which local provider to use (lmstudio or ollama). If not specified with --oss, will use config default or show selection]:OSS_PROVIDER:_default' \
'-p+[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'--profile=[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'-s+[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'--sandbox=[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'-C+[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'--cd=[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'*--add-dir=[Additional directories that should be writable alongside the primary workspace]:DIR:_files -/' \
'-a+[Configure when the model requires human approval before executing a command]:APPROVAL_POLICY:((on-request\:"The model decides when to ask the user for approval"
never\:"Never ask for user approval Execution failures are immediately returned to the model"))' \
'--ask-for-approval=[Configure when the model requires human approval before executing a command]:APPROVAL_POLICY:((on-request\:"The model decides when to ask the user for approval"
never\:"Never ask for user approval Execution failures are immediately returned to the model"))' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--last[Continue the most recent session without showing the picker]' \
'--all[Show all sessions (disables cwd filtering and shows CWD column)]' \
'--include-non-interactive[Include non-interactive sessions in the resume picker and --last selection]' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--oss[Use open-source provider]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'(-a --ask-for-approval)--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'(-s --sandbox --dangerously-bypass-approvals-and-sandbox -a --ask-for-approval)--approve-for-me[Route approval requests through automatic review using the workspace-write sandbox]' \
'--search[Enable live web search. When enabled, the native Responses \`web_search\` tool is available to the model (no per‑call approval)]' \
'--no-alt-screen[Disable alternate screen mode]' \
'--no-daemon[Run without the shared background server, even if it is already running]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'-V[Print version]' \
'--version[Print version]' \
'::session_id -- Session id (UUID) or session name. UUIDs take precedence if it parses. If omitted, use --last to pick the most recent recorded session:_default' \
'::prompt -- Optional user prompt to start the session:' \
&& ret=0
;;
(queue)
_arguments "${_arguments_options[@]}" : \
'--thread=[Session UUID or exact session name]:THREAD:_default' \
'--message=[Message text to queue]:TEXT:_default' \
'--remote=[Connect the TUI to a remote app server endpoint]:ADDR:_default' \
'--remote-auth-token-env=[Name of the environment variable containing the bearer token to send to a remote app server websocket]:ENV_VAR:_default' \
'*-i+[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'*--image=[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--local-provider=[Specify which local provider to use (lmstudio or ollama). If not specified with --oss, will use config default or show selection]:OSS_PROVIDER:_default' \
'-p+[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'--profile=[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'-s+[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'--sandbox=[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'-C+[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'--cd=[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'*--add-dir=[Additional directories that should be writable alongside the primary workspace]:DIR:_files -/' \
'*-c+[Override a startup configuration value (key=value). Queued messages use the thread'\''s model.]:key=value:_default' \
'*--config=[Override a startup configuration value (key=value). Queued messages use the thread'\''s model.]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--resume[After queueing, try to resume the thread on the local daemon or selected --remote server. A failed resume produces a warning and the command still succeeds]' \
'--oss[Use open-source provider]' \
'(-s --sandbox --dangerously-bypass-approvals-and-sandbox)--approve-for-me[Route approval requests through automatic review using the workspace-write sandbox]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(archive)
_arguments "${_arguments_options[@]}" : \
'--remote=[Connect the TUI to a remote app server endpoint]:ADDR:_default' \
'--remote-auth-token-env=[Name of the environment variable containing the bearer token to send to a remote app server websocket]:ENV_VAR:_default' \
'*-i+[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'*--image=[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--local-provider=[Specify which local provider to use (lmstudio or ollama). If not specified with --oss, will use config default or show selection]:OSS_PROVIDER:_default' \
'-p+[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'--profile=[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'-s+[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'--sandbox=[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'-C+[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'--cd=[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'*--add-dir=[Additional directories that should be writable alongside the primary workspace]:DIR:_files -/' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--oss[Use open-source provider]' \
'(-s --sandbox --dangerously-bypass-approvals-and-sandbox)--approve-for-me[Route approval requests through automatic review using the workspace-write sandbox]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':target -- Session id (UUID) or session name. UUIDs take precedence if it parses:_default' \
&& ret=0
;;
(delete)
_arguments "${_arguments_options[@]}" : \
'--remote=[Connect the TUI to a remote app server endpoint]:ADDR:_default' \
'--remote-auth-token-env=[Name of the environment variable containing the bearer token to send to a remote app server websocket]:ENV_VAR:_default' \
'*-i+[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'*--image=[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--local-provider=[Specify which local provider to use (lmstudio or ollama). If not specified with --oss, will use config default or show selection]:OSS_PROVIDER:_default' \
'-p+[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'--profile=[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'-s+[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'--sandbox=[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'-C+[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'--cd=[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'*--add-dir=[Additional directories that should be writable alongside the primary workspace]:DIR:_files -/' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--oss[Use open-source provider]' \
'(-s --sandbox --dangerously-bypass-approvals-and-sandbox)--approve-for-me[Route approval requests through automatic review using the workspace-write sandbox]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--force[Delete without prompting. SESSION must be a UUID]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':target -- Session id (UUID) or session name. UUIDs take precedence if it parses:_default' \
&& ret=0
;;
(migrate-rollouts)
_arguments "${_arguments_options[@]}" : \
'*--thread=[Restrict inspection or migration to one or more thread IDs]:THREAD_ID:_default' \
'--max-mib-per-second=[Limit aggregate rollout read and write throughput, in MiB per second]:MIB:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--apply[Publish the migration. Without this flag the command only reports eligible sessions]' \
'--json[Emit the complete per-thread report as JSON]' \
'--verbose[Print one line for every inspected rollout]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(migrate-nfs-db)
_arguments "${_arguments_options[@]}" : \
'--staging-dir=[Use a local directory with space for the database and WAL files. The default is the system temporary directory]:STAGING_DIR:_files' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(unarchive)
_arguments "${_arguments_options[@]}" : \
'--remote=[Connect the TUI to a remote app server endpoint]:ADDR:_default' \
'--remote-auth-token-env=[Name of the environment variable containing the bearer token to send to a remote app server websocket]:ENV_VAR:_default' \
'*-i+[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'*--image=[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--local-provider=[Specify which local provider to use (lmstudio or ollama). If not specified with --oss, will use config default or show selection]:OSS_PROVIDER:_default' \
'-p+[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'--profile=[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'-s+[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'--sandbox=[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'-C+[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'--cd=[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'*--add-dir=[Additional directories that should be writable alongside the primary workspace]:DIR:_files -/' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--oss[Use open-source provider]' \
'(-s --sandbox --dangerously-bypass-approvals-and-sandbox)--approve-for-me[Route approval requests through automatic review using the workspace-write sandbox]' \
'--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':target -- Session id (UUID) or session name. UUIDs take precedence if it parses:_default' \
&& ret=0
;;
(fork)
_arguments "${_arguments_options[@]}" : \
'--remote=[Connect the TUI to a remote app server endpoint]:ADDR:_default' \
'--remote-auth-token-env=[Name of the environment variable containing the bearer token to send to a remote app server websocket]:ENV_VAR:_default' \
'*-i+[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'*--image=[Optional image(s) to attach to the initial prompt]:FILE:_files' \
'-m+[Model the agent should use]:MODEL:_default' \
'--model=[Model the agent should use]:MODEL:_default' \
'--local-provider=[Specify which local provider to use (lmstudio or ollama). If not specified with --oss, will use config default or show selection]:OSS_PROVIDER:_default' \
'-p+[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'--profile=[Layer \$CODEX_HOME/<name>.config.toml on top of the base user config]:CONFIG_PROFILE_V2:_default' \
'-s+[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'--sandbox=[Select the sandbox policy to use when executing model-generated shell commands]:SANDBOX_MODE:(read-only workspace-write danger-full-access)' \
'-C+[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'--cd=[Tell the agent to use the specified directory as its working root]:DIR:_files' \
'*--add-dir=[Additional directories that should be writable alongside the primary workspace]:DIR:_files -/' \
'-a+[Configure when the model requires human approval before executing a command]:APPROVAL_POLICY:((on-request\:"The model decides when to ask the user for approval"
never\:"Never ask for user approval Execution failures are immediately returned to the model"))' \
'--ask-for-approval=[Configure when the model requires human approval before executing a command]:APPROVAL_POLICY:((on-request\:"The model decides when to ask the user for approval"
never\:"Never ask for user approval Execution failures are immediately returned to the model"))' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--last[Fork the most recent session without showing the picker]' \
'--all[Show all sessions (disables cwd filtering and shows CWD column)]' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--oss[Use open-source provider]' \
'--dangerously-bypass-hook-trust[Run enabled hooks without requiring persisted hook trust for this invocation. DANGEROUS. Intended only for automation that already vets hook sources]' \
'--worktree[Run the session in a new managed Git worktree]' \
'(-a --ask-for-approval)--dangerously-bypass-approvals-and-sandbox[Skip all confirmation prompts and execute commands without sandboxing. EXTREMELY DANGEROUS. Intended solely for running in environments that are externally sandboxed]' \
'(-s --sandbox --dangerously-bypass-approvals-and-sandbox -a --ask-for-approval)--approve-for-me[Route approval requests through automatic review using the workspace-write sandbox]' \
'--search[Enable live web search. When enabled, the native Responses \`web_search\` tool is available to the model (no per‑call approval)]' \
'--no-alt-screen[Disable alternate screen mode]' \
'--no-daemon[Run without the shared background server, even if it is already running]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'-V[Print version]' \
'--version[Print version]' \
'::session_id -- Conversation/session id (UUID). When provided, forks this session. If omitted, use --last to pick the most recent recorded session:_default' \
'::prompt -- Optional user prompt to start the session:' \
&& ret=0
;;
(cloud)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'-V[Print version]' \
'--version[Print version]' \
":: :_codex__cloud_commands" \
"*::: :->cloud" \
&& ret=0

    case $state in
    (cloud)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-cloud-command-$line[1]:"
        case $line[1] in
            (exec)
_arguments "${_arguments_options[@]}" : \
'--env=[Target environment identifier (see \`codex cloud\` to browse)]:ENV_ID:_default' \
'--attempts=[Number of assistant attempts (best-of-N)]:ATTEMPTS:_default' \
'--branch=[Git branch to run in Codex Cloud (defaults to current branch)]:BRANCH:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
'::query -- Task prompt to run in Codex Cloud:_default' \
&& ret=0
;;
(status)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':task_id -- Codex Cloud task identifier to inspect:_default' \
&& ret=0
;;
(list)
_arguments "${_arguments_options[@]}" : \
'--env=[Filter tasks by environment identifier]:ENV_ID:_default' \
'--limit=[Maximum number of tasks to return (1-20)]:N:_default' \
'--cursor=[Pagination cursor returned by a previous call]:CURSOR:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--json[Emit JSON instead of plain text]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(apply)
_arguments "${_arguments_options[@]}" : \
'--attempt=[Attempt number to apply (1-based)]:N:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':task_id -- Codex Cloud task identifier to apply:_default' \
&& ret=0
;;
(diff)
_arguments "${_arguments_options[@]}" : \
'--attempt=[Attempt number to display (1-based)]:N:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':task_id -- Codex Cloud task identifier to display:_default' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__cloud__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-cloud-help-command-$line[1]:"
        case $line[1] in
            (exec)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(status)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(list)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(apply)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(diff)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(responses-api-proxy)
_arguments "${_arguments_options[@]}" : \
'--port=[Port to listen on. If not set, an ephemeral port is used]:PORT:_default' \
'--server-info=[Path to a JSON file to write startup info (single line). Includes {"port"\: <u16>}]:FILE:_files' \
'--upstream-url=[Absolute URL the proxy should forward requests to (defaults to OpenAI)]:UPSTREAM_URL:_default' \
'--dump-dir=[Directory where request/response dumps should be written as JSON]:DIR:_files' \
'--oidc-audience=[Audience configured on the OpenAI workload identity provider]:AUDIENCE:_default' \
'--identity-provider-id=[OpenAI workload identity provider ID]:ID:_default' \
'--service-account-id=[OpenAI service account ID selected by the provider mapping]:ID:_default' \
'--github-oidc-request-url=[HTTPS token-request URL from GitHub'\''s runner-provided ACTIONS_ID_TOKEN_REQUEST_URL]:URL:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--http-shutdown[Enable HTTP shutdown endpoint at GET /shutdown]' \
'--github-oidc[Authenticate to the OpenAI API using GitHub Actions workload identity. In this mode stdin supplies the GitHub OIDC request token, not an API key]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(exec-server)
_arguments "${_arguments_options[@]}" : \
'--linux-sandbox-pid-namespace=[Linux PID namespace\: isolate (default) or inherit. Inherit allows signals to other same-UID processes; enable only when provisioning a dedicated environment]:MODE:_default' \
'--tcp-upstream-proxy=[Require this HTTP CONNECT proxy for raw TCP from the managed SOCKS listener]:HOST:PORT:_default' \
'--concurrent-requests=[Maximum number of requests to process concurrently on each connection]:COUNT:_default' \
'--listen=[Transport endpoint URL. Supported values\: \`ws\://IP\:PORT\` (default), \`stdio\`, \`stdio\://\`]:URL:_default' \
'--ws-auth=[Authentication mode for incoming WebSocket connections]:MODE:(capability-token signed-bearer-token)' \
'--ws-token-file=[Absolute path to the capability-token file]:PATH:_files' \
'--ws-token-sha256=[Hex-encoded SHA-256 digest of the capability token]:HEX:_default' \
'--ws-shared-secret-file=[Absolute path to the shared secret file for signed JWT bearer tokens]:PATH:_files' \
'--ws-issuer=[Expected issuer for signed JWT bearer tokens]:ISSUER:_default' \
'--ws-audience=[Expected audience for signed JWT bearer tokens]:AUDIENCE:_default' \
'--ws-max-clock-skew-seconds=[Maximum clock skew when validating signed JWT bearer tokens]:SECONDS:_default' \
'--remote=[Register this exec-server as a remote environment using the given base URL]:URL:_default' \
'--remote-transport=[Transport used for the remote executor connection]:REMOTE_TRANSPORT:(noise direct)' \
'--environment-id=[Environment id to attach to when registering remotely]:ID:_default' \
'--name=[Human-readable environment name]:NAME:_default' \
'--chatgpt-account-id=[ChatGPT account ID. Must match the token'\''s account claim when present]:ID:_default' \
'--aws-profile=[AWS profile used for SigV4 authentication]:PROFILE:_default' \
'--aws-region=[AWS signing region. Uses the SDK region chain when omitted]:REGION:_default' \
'--aws-service=[AWS signing service]:SERVICE:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--linux-sandbox-transparent-tcp[Route managed Linux sandbox TCP through the SOCKS proxy]' \
'--proxy-private-ips-via-upstream[Allow permitted private IP destinations to use the configured upstream proxy. If no valid upstream proxy applies to the request protocol, connect directly. Loopback stays local. This flag does not require upstream routing]' \
'(--aws-sigv4)--use-agent-identity-auth[Use Agent Identity auth from CODEX_ACCESS_TOKEN for remote registration]' \
'(--use-agent-identity-auth --executor-credential-stdin --aws-sigv4)--registration-bearer-stdin[Read one registration bearer from stdin]' \
'(--use-agent-identity-auth --aws-sigv4)--executor-credential-stdin[Read rotating executor credentials from stdin; exit when the pipe closes]' \
'(--use-agent-identity-auth --aws-sigv4 --executor-credential-stdin --registration-bearer-stdin)--chatgpt-token-stdin[Read a ChatGPT access token from stdin for HTTPS registration]' \
'--aws-sigv4[Sign Direct registration and WebSocket handshake requests with AWS SigV4]' \
'--exit-on-stdin-close[Exit when the parent-owned standard-input pipe closes]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__exec-server_commands" \
"*::: :->exec-server" \
&& ret=0

    case $state in
    (exec-server)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-exec-server-command-$line[1]:"
        case $line[1] in
            (forward)
_arguments "${_arguments_options[@]}" : \
'--connect=[Destination exec-server WebSocket URL]:URL:_default' \
'--linux-sandbox-pid-namespace=[Linux PID namespace\: isolate (default) or inherit. Inherit allows signals to other same-UID processes; enable only when provisioning a dedicated environment]:MODE:_default' \
'--tcp-upstream-proxy=[Require this HTTP CONNECT proxy for raw TCP from the managed SOCKS listener]:HOST:PORT:_default' \
'--remote=[Register this exec-server as a remote environment using the given base URL]:URL:_default' \
'--remote-transport=[Transport used for the remote executor connection]:REMOTE_TRANSPORT:(noise direct)' \
'--environment-id=[Environment id to attach to when registering remotely]:ID:_default' \
'--name=[Human-readable environment name]:NAME:_default' \
'--aws-profile=[AWS profile used for SigV4 authentication]:PROFILE:_default' \
'--aws-region=[AWS signing region. Uses the SDK region chain when omitted]:REGION:_default' \
'--aws-service=[AWS signing service]:SERVICE:_default' \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'--strict-config[Error out when config.toml contains fields that are not recognized by this version of Codex]' \
'--linux-sandbox-transparent-tcp[Route managed Linux sandbox TCP through the SOCKS proxy]' \
'--proxy-private-ips-via-upstream[Allow permitted private IP destinations to use the configured upstream proxy. If no valid upstream proxy applies to the request protocol, connect directly. Loopback stays local. This flag does not require upstream routing]' \
'(--aws-sigv4)--use-agent-identity-auth[Use Agent Identity auth from CODEX_ACCESS_TOKEN for remote registration]' \
'(--use-agent-identity-auth --executor-credential-stdin --aws-sigv4)--registration-bearer-stdin[Read one registration bearer from stdin]' \
'(--use-agent-identity-auth --aws-sigv4)--executor-credential-stdin[Read rotating executor credentials from stdin; exit when the pipe closes]' \
'--aws-sigv4[Sign Direct registration and WebSocket handshake requests with AWS SigV4]' \
'--exit-on-stdin-close[Exit when the parent-owned standard-input pipe closes]' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__exec-server__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-exec-server-help-command-$line[1]:"
        case $line[1] in
            (forward)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(features)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
":: :_codex__features_commands" \
"*::: :->features" \
&& ret=0

    case $state in
    (features)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-features-command-$line[1]:"
        case $line[1] in
            (list)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
&& ret=0
;;
(enable)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':feature -- Feature key to update (for example\: unified_exec):_default' \
&& ret=0
;;
(disable)
_arguments "${_arguments_options[@]}" : \
'*-c+[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--config=[Override a configuration value that would otherwise be loaded from \`~/.codex/config.toml\`. Use a dotted path (\`foo.bar.baz\`) to override nested values. The \`value\` portion is parsed as TOML. If it fails to parse as TOML, the raw string is used as a literal]:key=value:_default' \
'*--enable=[Enable a feature (repeatable). Equivalent to \`-c features.<name>=true\`]:FEATURE:_default' \
'*--disable=[Disable a feature (repeatable). Equivalent to \`-c features.<name>=false\`]:FEATURE:_default' \
'-h[Print help (see more with '\''--help'\'')]' \
'--help[Print help (see more with '\''--help'\'')]' \
':feature -- Feature key to update (for example\: unified_exec):_default' \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__features__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-features-help-command-$line[1]:"
        case $line[1] in
            (list)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(enable)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(disable)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
;;
(help)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help_commands" \
"*::: :->help" \
&& ret=0

    case $state in
    (help)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-command-$line[1]:"
        case $line[1] in
            (agents)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(tcp-tunnel)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(exec)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__exec_commands" \
"*::: :->exec" \
&& ret=0

    case $state in
    (exec)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-exec-command-$line[1]:"
        case $line[1] in
            (resume)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(fork)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(review)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(review)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(login)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__login_commands" \
"*::: :->login" \
&& ret=0

    case $state in
    (login)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-login-command-$line[1]:"
        case $line[1] in
            (status)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(git-credential)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(logout)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(mcp)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__mcp_commands" \
"*::: :->mcp" \
&& ret=0

    case $state in
    (mcp)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-mcp-command-$line[1]:"
        case $line[1] in
            (list)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(get)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(add)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(remove)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(login)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(logout)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(plugin)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__plugin_commands" \
"*::: :->plugin" \
&& ret=0

    case $state in
    (plugin)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-plugin-command-$line[1]:"
        case $line[1] in
            (add)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(list)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(marketplace)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__plugin__marketplace_commands" \
"*::: :->marketplace" \
&& ret=0

    case $state in
    (marketplace)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-plugin-marketplace-command-$line[1]:"
        case $line[1] in
            (add)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(list)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(upgrade)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(remove)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(remove)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(app-server)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__app-server_commands" \
"*::: :->app-server" \
&& ret=0

    case $state in
    (app-server)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-app-server-command-$line[1]:"
        case $line[1] in
            (daemon)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__app-server__daemon_commands" \
"*::: :->daemon" \
&& ret=0

    case $state in
    (daemon)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-app-server-daemon-command-$line[1]:"
        case $line[1] in
            (bootstrap)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(start)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(restart)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(update)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(enable-remote-control)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(disable-remote-control)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(stop)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(version)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(pid-update-loop)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(proxy)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(generate-ts)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(generate-json-schema)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(generate-internal-json-schema)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(remote-control)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__remote-control_commands" \
"*::: :->remote-control" \
&& ret=0

    case $state in
    (remote-control)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-remote-control-command-$line[1]:"
        case $line[1] in
            (start)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(stop)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(pair)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(completion)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(update)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(doctor)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(sandbox)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__sandbox_commands" \
"*::: :->sandbox" \
&& ret=0

    case $state in
    (sandbox)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-sandbox-command-$line[1]:"
        case $line[1] in
            (uninstall)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(debug)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__debug_commands" \
"*::: :->debug" \
&& ret=0

    case $state in
    (debug)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-debug-command-$line[1]:"
        case $line[1] in
            (models)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(app-server)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__debug__app-server_commands" \
"*::: :->app-server" \
&& ret=0

    case $state in
    (app-server)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-debug-app-server-command-$line[1]:"
        case $line[1] in
            (send-message-v2)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(prompt-input)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(trace-reduce)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(clear-memories)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(execpolicy)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__execpolicy_commands" \
"*::: :->execpolicy" \
&& ret=0

    case $state in
    (execpolicy)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-execpolicy-command-$line[1]:"
        case $line[1] in
            (check)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(apply)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(resume)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(queue)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(archive)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(delete)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(migrate-rollouts)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(migrate-nfs-db)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(unarchive)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(fork)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(cloud)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__cloud_commands" \
"*::: :->cloud" \
&& ret=0

    case $state in
    (cloud)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-cloud-command-$line[1]:"
        case $line[1] in
            (exec)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(status)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(list)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(apply)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(diff)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(responses-api-proxy)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(exec-server)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__exec-server_commands" \
"*::: :->exec-server" \
&& ret=0

    case $state in
    (exec-server)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-exec-server-command-$line[1]:"
        case $line[1] in
            (forward)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(features)
_arguments "${_arguments_options[@]}" : \
":: :_codex__help__features_commands" \
"*::: :->features" \
&& ret=0

    case $state in
    (features)
        words=($line[1] "${words[@]}")
        (( CURRENT += 1 ))
        curcontext="${curcontext%:*:*}:codex-help-features-command-$line[1]:"
        case $line[1] in
            (list)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(enable)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
(disable)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
(help)
_arguments "${_arguments_options[@]}" : \
&& ret=0
;;
        esac
    ;;
esac
;;
        esac
    ;;
esac
}

(( $+functions[_codex_commands] )) ||
_codex_commands() {
    local commands; commands=(
'agents:Open the agent command center to browse and switch sessions' \
'tcp-tunnel:Internal\: forward SSH stdio or a local TCP socket through an HTTP/3 CONNECT proxy' \
'exec:Run Codex non-interactively' \
'e:Run Codex non-interactively' \
'review:Run a code review non-interactively' \
'login:Manage login' \
'git-credential:Supply the existing Codex login to Git'\''s credential-helper protocol' \
'logout:Remove stored authentication credentials' \
'mcp:Manage external MCP servers for Codex' \
'plugin:Manage Codex plugins' \
'app-server:\[experimental\] Run the app server or related tooling' \
'remote-control:\[experimental\] Manage the app-server daemon with remote control enabled' \
'completion:Generate shell completion scripts' \
'update:Update Codex to the latest version' \
'doctor:Diagnose local Codex installation, config, auth, and runtime health' \
'sandbox:Run commands within a Codex-provided sandbox' \
'debug:Debugging tools' \
'execpolicy:Execpolicy tooling' \
'apply:Apply the latest diff produced by Codex agent as a \`git apply\` to your local working tree' \
'a:Apply the latest diff produced by Codex agent as a \`git apply\` to your local working tree' \
'resume:Resume a previous interactive session (picker by default; use --last to continue the most recent)' \
'queue:Queue a message for an existing session' \
'archive:Archive a saved session by id or session name' \
'delete:Permanently delete a saved session by id or session name' \
'migrate-rollouts:Inspect or migrate legacy local sessions to paginated thread history' \
'migrate-nfs-db:\[experimental\] Migrate configured SQLite databases to DELETE mode in place' \
'unarchive:Unarchive a saved session by id or session name' \
'fork:Fork a previous interactive session (picker by default; use --last to fork the most recent)' \
'cloud:\[EXPERIMENTAL\] Browse tasks from Codex Cloud and apply changes locally' \
'responses-api-proxy:Internal\: run the responses API proxy' \
'exec-server:\[EXPERIMENTAL\] Run the standalone exec-server service' \
'features:Inspect feature flags' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex commands' commands "$@"
}
(( $+functions[_codex__agents_commands] )) ||
_codex__agents_commands() {
    local commands; commands=()
    _describe -t commands 'codex agents commands' commands "$@"
}
(( $+functions[_codex__app-server_commands] )) ||
_codex__app-server_commands() {
    local commands; commands=(
'daemon:Manage the local app-server daemon' \
'proxy:Proxy stdio bytes to the running app-server control socket' \
'generate-ts:\[experimental\] Generate TypeScript bindings for the app server protocol' \
'generate-json-schema:\[experimental\] Generate JSON Schema for the app server protocol' \
'generate-internal-json-schema:\[internal\] Generate internal JSON Schema artifacts for Codex tooling' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex app-server commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon_commands] )) ||
_codex__app-server__daemon_commands() {
    local commands; commands=(
'bootstrap:Install durable local app-server management for SSH-driven use' \
'start:Start the local app server daemon if it is not already running' \
'restart:Restart the local app server daemon' \
'update:Update the daemon package (may interrupt running work)' \
'enable-remote-control:Enable remote control for future starts and a currently running managed daemon' \
'disable-remote-control:Disable remote control for future starts and a currently running managed daemon' \
'stop:Stop the local app server daemon' \
'version:Print local CLI and running app-server versions as JSON' \
'pid-update-loop:\[internal\] Run the detached pid-backed standalone updater loop' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex app-server daemon commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__bootstrap_commands] )) ||
_codex__app-server__daemon__bootstrap_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon bootstrap commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__disable-remote-control_commands] )) ||
_codex__app-server__daemon__disable-remote-control_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon disable-remote-control commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__enable-remote-control_commands] )) ||
_codex__app-server__daemon__enable-remote-control_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon enable-remote-control commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__help_commands] )) ||
_codex__app-server__daemon__help_commands() {
    local commands; commands=(
'bootstrap:Install durable local app-server management for SSH-driven use' \
'start:Start the local app server daemon if it is not already running' \
'restart:Restart the local app server daemon' \
'update:Update the daemon package (may interrupt running work)' \
'enable-remote-control:Enable remote control for future starts and a currently running managed daemon' \
'disable-remote-control:Disable remote control for future starts and a currently running managed daemon' \
'stop:Stop the local app server daemon' \
'version:Print local CLI and running app-server versions as JSON' \
'pid-update-loop:\[internal\] Run the detached pid-backed standalone updater loop' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex app-server daemon help commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__help__bootstrap_commands] )) ||
_codex__app-server__daemon__help__bootstrap_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon help bootstrap commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__help__disable-remote-control_commands] )) ||
_codex__app-server__daemon__help__disable-remote-control_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon help disable-remote-control commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__help__enable-remote-control_commands] )) ||
_codex__app-server__daemon__help__enable-remote-control_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon help enable-remote-control commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__help__help_commands] )) ||
_codex__app-server__daemon__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon help help commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__help__pid-update-loop_commands] )) ||
_codex__app-server__daemon__help__pid-update-loop_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon help pid-update-loop commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__help__restart_commands] )) ||
_codex__app-server__daemon__help__restart_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon help restart commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__help__start_commands] )) ||
_codex__app-server__daemon__help__start_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon help start commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__help__stop_commands] )) ||
_codex__app-server__daemon__help__stop_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon help stop commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__help__update_commands] )) ||
_codex__app-server__daemon__help__update_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon help update commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__help__version_commands] )) ||
_codex__app-server__daemon__help__version_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon help version commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__pid-update-loop_commands] )) ||
_codex__app-server__daemon__pid-update-loop_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon pid-update-loop commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__restart_commands] )) ||
_codex__app-server__daemon__restart_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon restart commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__start_commands] )) ||
_codex__app-server__daemon__start_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon start commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__stop_commands] )) ||
_codex__app-server__daemon__stop_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon stop commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__update_commands] )) ||
_codex__app-server__daemon__update_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon update commands' commands "$@"
}
(( $+functions[_codex__app-server__daemon__version_commands] )) ||
_codex__app-server__daemon__version_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server daemon version commands' commands "$@"
}
(( $+functions[_codex__app-server__generate-internal-json-schema_commands] )) ||
_codex__app-server__generate-internal-json-schema_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server generate-internal-json-schema commands' commands "$@"
}
(( $+functions[_codex__app-server__generate-json-schema_commands] )) ||
_codex__app-server__generate-json-schema_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server generate-json-schema commands' commands "$@"
}
(( $+functions[_codex__app-server__generate-ts_commands] )) ||
_codex__app-server__generate-ts_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server generate-ts commands' commands "$@"
}
(( $+functions[_codex__app-server__help_commands] )) ||
_codex__app-server__help_commands() {
    local commands; commands=(
'daemon:Manage the local app-server daemon' \
'proxy:Proxy stdio bytes to the running app-server control socket' \
'generate-ts:\[experimental\] Generate TypeScript bindings for the app server protocol' \
'generate-json-schema:\[experimental\] Generate JSON Schema for the app server protocol' \
'generate-internal-json-schema:\[internal\] Generate internal JSON Schema artifacts for Codex tooling' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex app-server help commands' commands "$@"
}
(( $+functions[_codex__app-server__help__daemon_commands] )) ||
_codex__app-server__help__daemon_commands() {
    local commands; commands=(
'bootstrap:Install durable local app-server management for SSH-driven use' \
'start:Start the local app server daemon if it is not already running' \
'restart:Restart the local app server daemon' \
'update:Update the daemon package (may interrupt running work)' \
'enable-remote-control:Enable remote control for future starts and a currently running managed daemon' \
'disable-remote-control:Disable remote control for future starts and a currently running managed daemon' \
'stop:Stop the local app server daemon' \
'version:Print local CLI and running app-server versions as JSON' \
'pid-update-loop:\[internal\] Run the detached pid-backed standalone updater loop' \
    )
    _describe -t commands 'codex app-server help daemon commands' commands "$@"
}
(( $+functions[_codex__app-server__help__daemon__bootstrap_commands] )) ||
_codex__app-server__help__daemon__bootstrap_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help daemon bootstrap commands' commands "$@"
}
(( $+functions[_codex__app-server__help__daemon__disable-remote-control_commands] )) ||
_codex__app-server__help__daemon__disable-remote-control_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help daemon disable-remote-control commands' commands "$@"
}
(( $+functions[_codex__app-server__help__daemon__enable-remote-control_commands] )) ||
_codex__app-server__help__daemon__enable-remote-control_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help daemon enable-remote-control commands' commands "$@"
}
(( $+functions[_codex__app-server__help__daemon__pid-update-loop_commands] )) ||
_codex__app-server__help__daemon__pid-update-loop_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help daemon pid-update-loop commands' commands "$@"
}
(( $+functions[_codex__app-server__help__daemon__restart_commands] )) ||
_codex__app-server__help__daemon__restart_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help daemon restart commands' commands "$@"
}
(( $+functions[_codex__app-server__help__daemon__start_commands] )) ||
_codex__app-server__help__daemon__start_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help daemon start commands' commands "$@"
}
(( $+functions[_codex__app-server__help__daemon__stop_commands] )) ||
_codex__app-server__help__daemon__stop_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help daemon stop commands' commands "$@"
}
(( $+functions[_codex__app-server__help__daemon__update_commands] )) ||
_codex__app-server__help__daemon__update_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help daemon update commands' commands "$@"
}
(( $+functions[_codex__app-server__help__daemon__version_commands] )) ||
_codex__app-server__help__daemon__version_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help daemon version commands' commands "$@"
}
(( $+functions[_codex__app-server__help__generate-internal-json-schema_commands] )) ||
_codex__app-server__help__generate-internal-json-schema_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help generate-internal-json-schema commands' commands "$@"
}
(( $+functions[_codex__app-server__help__generate-json-schema_commands] )) ||
_codex__app-server__help__generate-json-schema_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help generate-json-schema commands' commands "$@"
}
(( $+functions[_codex__app-server__help__generate-ts_commands] )) ||
_codex__app-server__help__generate-ts_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help generate-ts commands' commands "$@"
}
(( $+functions[_codex__app-server__help__help_commands] )) ||
_codex__app-server__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help help commands' commands "$@"
}
(( $+functions[_codex__app-server__help__proxy_commands] )) ||
_codex__app-server__help__proxy_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server help proxy commands' commands "$@"
}
(( $+functions[_codex__app-server__proxy_commands] )) ||
_codex__app-server__proxy_commands() {
    local commands; commands=()
    _describe -t commands 'codex app-server proxy commands' commands "$@"
}
(( $+functions[_codex__apply_commands] )) ||
_codex__apply_commands() {
    local commands; commands=()
    _describe -t commands 'codex apply commands' commands "$@"
}
(( $+functions[_codex__archive_commands] )) ||
_codex__archive_commands() {
    local commands; commands=()
    _describe -t commands 'codex archive commands' commands "$@"
}
(( $+functions[_codex__cloud_commands] )) ||
_codex__cloud_commands() {
    local commands; commands=(
'exec:Submit a new Codex Cloud task without launching the TUI' \
'status:Show the status of a Codex Cloud task' \
'list:List Codex Cloud tasks' \
'apply:Apply the diff for a Codex Cloud task locally' \
'diff:Show the unified diff for a Codex Cloud task' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex cloud commands' commands "$@"
}
(( $+functions[_codex__cloud__apply_commands] )) ||
_codex__cloud__apply_commands() {
    local commands; commands=()
    _describe -t commands 'codex cloud apply commands' commands "$@"
}
(( $+functions[_codex__cloud__diff_commands] )) ||
_codex__cloud__diff_commands() {
    local commands; commands=()
    _describe -t commands 'codex cloud diff commands' commands "$@"
}
(( $+functions[_codex__cloud__exec_commands] )) ||
_codex__cloud__exec_commands() {
    local commands; commands=()
    _describe -t commands 'codex cloud exec commands' commands "$@"
}
(( $+functions[_codex__cloud__help_commands] )) ||
_codex__cloud__help_commands() {
    local commands; commands=(
'exec:Submit a new Codex Cloud task without launching the TUI' \
'status:Show the status of a Codex Cloud task' \
'list:List Codex Cloud tasks' \
'apply:Apply the diff for a Codex Cloud task locally' \
'diff:Show the unified diff for a Codex Cloud task' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex cloud help commands' commands "$@"
}
(( $+functions[_codex__cloud__help__apply_commands] )) ||
_codex__cloud__help__apply_commands() {
    local commands; commands=()
    _describe -t commands 'codex cloud help apply commands' commands "$@"
}
(( $+functions[_codex__cloud__help__diff_commands] )) ||
_codex__cloud__help__diff_commands() {
    local commands; commands=()
    _describe -t commands 'codex cloud help diff commands' commands "$@"
}
(( $+functions[_codex__cloud__help__exec_commands] )) ||
_codex__cloud__help__exec_commands() {
    local commands; commands=()
    _describe -t commands 'codex cloud help exec commands' commands "$@"
}
(( $+functions[_codex__cloud__help__help_commands] )) ||
_codex__cloud__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex cloud help help commands' commands "$@"
}
(( $+functions[_codex__cloud__help__list_commands] )) ||
_codex__cloud__help__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex cloud help list commands' commands "$@"
}
(( $+functions[_codex__cloud__help__status_commands] )) ||
_codex__cloud__help__status_commands() {
    local commands; commands=()
    _describe -t commands 'codex cloud help status commands' commands "$@"
}
(( $+functions[_codex__cloud__list_commands] )) ||
_codex__cloud__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex cloud list commands' commands "$@"
}
(( $+functions[_codex__cloud__status_commands] )) ||
_codex__cloud__status_commands() {
    local commands; commands=()
    _describe -t commands 'codex cloud status commands' commands "$@"
}
(( $+functions[_codex__completion_commands] )) ||
_codex__completion_commands() {
    local commands; commands=()
    _describe -t commands 'codex completion commands' commands "$@"
}
(( $+functions[_codex__debug_commands] )) ||
_codex__debug_commands() {
    local commands; commands=(
'models:Render the raw model catalog as JSON' \
'app-server:Tooling\: helps debug the app server' \
'prompt-input:Render the model-visible prompt input list as JSON' \
'trace-reduce:Replay a rollout trace bundle and write reduced state JSON' \
'clear-memories:Internal\: reset local memory state for a fresh start' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex debug commands' commands "$@"
}
(( $+functions[_codex__debug__app-server_commands] )) ||
_codex__debug__app-server_commands() {
    local commands; commands=(
'send-message-v2:' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex debug app-server commands' commands "$@"
}
(( $+functions[_codex__debug__app-server__help_commands] )) ||
_codex__debug__app-server__help_commands() {
    local commands; commands=(
'send-message-v2:' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex debug app-server help commands' commands "$@"
}
(( $+functions[_codex__debug__app-server__help__help_commands] )) ||
_codex__debug__app-server__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug app-server help help commands' commands "$@"
}
(( $+functions[_codex__debug__app-server__help__send-message-v2_commands] )) ||
_codex__debug__app-server__help__send-message-v2_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug app-server help send-message-v2 commands' commands "$@"
}
(( $+functions[_codex__debug__app-server__send-message-v2_commands] )) ||
_codex__debug__app-server__send-message-v2_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug app-server send-message-v2 commands' commands "$@"
}
(( $+functions[_codex__debug__clear-memories_commands] )) ||
_codex__debug__clear-memories_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug clear-memories commands' commands "$@"
}
(( $+functions[_codex__debug__help_commands] )) ||
_codex__debug__help_commands() {
    local commands; commands=(
'models:Render the raw model catalog as JSON' \
'app-server:Tooling\: helps debug the app server' \
'prompt-input:Render the model-visible prompt input list as JSON' \
'trace-reduce:Replay a rollout trace bundle and write reduced state JSON' \
'clear-memories:Internal\: reset local memory state for a fresh start' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex debug help commands' commands "$@"
}
(( $+functions[_codex__debug__help__app-server_commands] )) ||
_codex__debug__help__app-server_commands() {
    local commands; commands=(
'send-message-v2:' \
    )
    _describe -t commands 'codex debug help app-server commands' commands "$@"
}
(( $+functions[_codex__debug__help__app-server__send-message-v2_commands] )) ||
_codex__debug__help__app-server__send-message-v2_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug help app-server send-message-v2 commands' commands "$@"
}
(( $+functions[_codex__debug__help__clear-memories_commands] )) ||
_codex__debug__help__clear-memories_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug help clear-memories commands' commands "$@"
}
(( $+functions[_codex__debug__help__help_commands] )) ||
_codex__debug__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug help help commands' commands "$@"
}
(( $+functions[_codex__debug__help__models_commands] )) ||
_codex__debug__help__models_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug help models commands' commands "$@"
}
(( $+functions[_codex__debug__help__prompt-input_commands] )) ||
_codex__debug__help__prompt-input_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug help prompt-input commands' commands "$@"
}
(( $+functions[_codex__debug__help__trace-reduce_commands] )) ||
_codex__debug__help__trace-reduce_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug help trace-reduce commands' commands "$@"
}
(( $+functions[_codex__debug__models_commands] )) ||
_codex__debug__models_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug models commands' commands "$@"
}
(( $+functions[_codex__debug__prompt-input_commands] )) ||
_codex__debug__prompt-input_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug prompt-input commands' commands "$@"
}
(( $+functions[_codex__debug__trace-reduce_commands] )) ||
_codex__debug__trace-reduce_commands() {
    local commands; commands=()
    _describe -t commands 'codex debug trace-reduce commands' commands "$@"
}
(( $+functions[_codex__delete_commands] )) ||
_codex__delete_commands() {
    local commands; commands=()
    _describe -t commands 'codex delete commands' commands "$@"
}
(( $+functions[_codex__doctor_commands] )) ||
_codex__doctor_commands() {
    local commands; commands=()
    _describe -t commands 'codex doctor commands' commands "$@"
}
(( $+functions[_codex__exec_commands] )) ||
_codex__exec_commands() {
    local commands; commands=(
'resume:Resume a previous session by id or pick the most recent with --last' \
'fork:Fork a previous session by id into a new session' \
'review:Run a code review against the current repository' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex exec commands' commands "$@"
}
(( $+functions[_codex__exec__fork_commands] )) ||
_codex__exec__fork_commands() {
    local commands; commands=()
    _describe -t commands 'codex exec fork commands' commands "$@"
}
(( $+functions[_codex__exec__help_commands] )) ||
_codex__exec__help_commands() {
    local commands; commands=(
'resume:Resume a previous session by id or pick the most recent with --last' \
'fork:Fork a previous session by id into a new session' \
'review:Run a code review against the current repository' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex exec help commands' commands "$@"
}
(( $+functions[_codex__exec__help__fork_commands] )) ||
_codex__exec__help__fork_commands() {
    local commands; commands=()
    _describe -t commands 'codex exec help fork commands' commands "$@"
}
(( $+functions[_codex__exec__help__help_commands] )) ||
_codex__exec__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex exec help help commands' commands "$@"
}
(( $+functions[_codex__exec__help__resume_commands] )) ||
_codex__exec__help__resume_commands() {
    local commands; commands=()
    _describe -t commands 'codex exec help resume commands' commands "$@"
}
(( $+functions[_codex__exec__help__review_commands] )) ||
_codex__exec__help__review_commands() {
    local commands; commands=()
    _describe -t commands 'codex exec help review commands' commands "$@"
}
(( $+functions[_codex__exec__resume_commands] )) ||
_codex__exec__resume_commands() {
    local commands; commands=()
    _describe -t commands 'codex exec resume commands' commands "$@"
}
(( $+functions[_codex__exec__review_commands] )) ||
_codex__exec__review_commands() {
    local commands; commands=()
    _describe -t commands 'codex exec review commands' commands "$@"
}
(( $+functions[_codex__exec-server_commands] )) ||
_codex__exec-server_commands() {
    local commands; commands=(
'forward:Register an existing WebSocket exec-server as a remote environment' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex exec-server commands' commands "$@"
}
(( $+functions[_codex__exec-server__forward_commands] )) ||
_codex__exec-server__forward_commands() {
    local commands; commands=()
    _describe -t commands 'codex exec-server forward commands' commands "$@"
}
(( $+functions[_codex__exec-server__help_commands] )) ||
_codex__exec-server__help_commands() {
    local commands; commands=(
'forward:Register an existing WebSocket exec-server as a remote environment' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex exec-server help commands' commands "$@"
}
(( $+functions[_codex__exec-server__help__forward_commands] )) ||
_codex__exec-server__help__forward_commands() {
    local commands; commands=()
    _describe -t commands 'codex exec-server help forward commands' commands "$@"
}
(( $+functions[_codex__exec-server__help__help_commands] )) ||
_codex__exec-server__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex exec-server help help commands' commands "$@"
}
(( $+functions[_codex__execpolicy_commands] )) ||
_codex__execpolicy_commands() {
    local commands; commands=(
'check:Check execpolicy files against a command' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex execpolicy commands' commands "$@"
}
(( $+functions[_codex__execpolicy__check_commands] )) ||
_codex__execpolicy__check_commands() {
    local commands; commands=()
    _describe -t commands 'codex execpolicy check commands' commands "$@"
}
(( $+functions[_codex__execpolicy__help_commands] )) ||
_codex__execpolicy__help_commands() {
    local commands; commands=(
'check:Check execpolicy files against a command' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex execpolicy help commands' commands "$@"
}
(( $+functions[_codex__execpolicy__help__check_commands] )) ||
_codex__execpolicy__help__check_commands() {
    local commands; commands=()
    _describe -t commands 'codex execpolicy help check commands' commands "$@"
}
(( $+functions[_codex__execpolicy__help__help_commands] )) ||
_codex__execpolicy__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex execpolicy help help commands' commands "$@"
}
(( $+functions[_codex__features_commands] )) ||
_codex__features_commands() {
    local commands; commands=(
'list:List known features with their stage and effective state' \
'enable:Enable a feature in config.toml' \
'disable:Disable a feature in config.toml' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex features commands' commands "$@"
}
(( $+functions[_codex__features__disable_commands] )) ||
_codex__features__disable_commands() {
    local commands; commands=()
    _describe -t commands 'codex features disable commands' commands "$@"
}
(( $+functions[_codex__features__enable_commands] )) ||
_codex__features__enable_commands() {
    local commands; commands=()
    _describe -t commands 'codex features enable commands' commands "$@"
}
(( $+functions[_codex__features__help_commands] )) ||
_codex__features__help_commands() {
    local commands; commands=(
'list:List known features with their stage and effective state' \
'enable:Enable a feature in config.toml' \
'disable:Disable a feature in config.toml' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex features help commands' commands "$@"
}
(( $+functions[_codex__features__help__disable_commands] )) ||
_codex__features__help__disable_commands() {
    local commands; commands=()
    _describe -t commands 'codex features help disable commands' commands "$@"
}
(( $+functions[_codex__features__help__enable_commands] )) ||
_codex__features__help__enable_commands() {
    local commands; commands=()
    _describe -t commands 'codex features help enable commands' commands "$@"
}
(( $+functions[_codex__features__help__help_commands] )) ||
_codex__features__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex features help help commands' commands "$@"
}
(( $+functions[_codex__features__help__list_commands] )) ||
_codex__features__help__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex features help list commands' commands "$@"
}
(( $+functions[_codex__features__list_commands] )) ||
_codex__features__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex features list commands' commands "$@"
}
(( $+functions[_codex__fork_commands] )) ||
_codex__fork_commands() {
    local commands; commands=()
    _describe -t commands 'codex fork commands' commands "$@"
}
(( $+functions[_codex__git-credential_commands] )) ||
_codex__git-credential_commands() {
    local commands; commands=()
    _describe -t commands 'codex git-credential commands' commands "$@"
}
(( $+functions[_codex__help_commands] )) ||
_codex__help_commands() {
    local commands; commands=(
'agents:Open the agent command center to browse and switch sessions' \
'tcp-tunnel:Internal\: forward SSH stdio or a local TCP socket through an HTTP/3 CONNECT proxy' \
'exec:Run Codex non-interactively' \
'review:Run a code review non-interactively' \
'login:Manage login' \
'git-credential:Supply the existing Codex login to Git'\''s credential-helper protocol' \
'logout:Remove stored authentication credentials' \
'mcp:Manage external MCP servers for Codex' \
'plugin:Manage Codex plugins' \
'app-server:\[experimental\] Run the app server or related tooling' \
'remote-control:\[experimental\] Manage the app-server daemon with remote control enabled' \
'completion:Generate shell completion scripts' \
'update:Update Codex to the latest version' \
'doctor:Diagnose local Codex installation, config, auth, and runtime health' \
'sandbox:Run commands within a Codex-provided sandbox' \
'debug:Debugging tools' \
'execpolicy:Execpolicy tooling' \
'apply:Apply the latest diff produced by Codex agent as a \`git apply\` to your local working tree' \
'resume:Resume a previous interactive session (picker by default; use --last to continue the most recent)' \
'queue:Queue a message for an existing session' \
'archive:Archive a saved session by id or session name' \
'delete:Permanently delete a saved session by id or session name' \
'migrate-rollouts:Inspect or migrate legacy local sessions to paginated thread history' \
'migrate-nfs-db:\[experimental\] Migrate configured SQLite databases to DELETE mode in place' \
'unarchive:Unarchive a saved session by id or session name' \
'fork:Fork a previous interactive session (picker by default; use --last to fork the most recent)' \
'cloud:\[EXPERIMENTAL\] Browse tasks from Codex Cloud and apply changes locally' \
'responses-api-proxy:Internal\: run the responses API proxy' \
'exec-server:\[EXPERIMENTAL\] Run the standalone exec-server service' \
'features:Inspect feature flags' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex help commands' commands "$@"
}
(( $+functions[_codex__help__agents_commands] )) ||
_codex__help__agents_commands() {
    local commands; commands=()
    _describe -t commands 'codex help agents commands' commands "$@"
}
(( $+functions[_codex__help__app-server_commands] )) ||
_codex__help__app-server_commands() {
    local commands; commands=(
'daemon:Manage the local app-server daemon' \
'proxy:Proxy stdio bytes to the running app-server control socket' \
'generate-ts:\[experimental\] Generate TypeScript bindings for the app server protocol' \
'generate-json-schema:\[experimental\] Generate JSON Schema for the app server protocol' \
'generate-internal-json-schema:\[internal\] Generate internal JSON Schema artifacts for Codex tooling' \
    )
    _describe -t commands 'codex help app-server commands' commands "$@"
}
(( $+functions[_codex__help__app-server__daemon_commands] )) ||
_codex__help__app-server__daemon_commands() {
    local commands; commands=(
'bootstrap:Install durable local app-server management for SSH-driven use' \
'start:Start the local app server daemon if it is not already running' \
'restart:Restart the local app server daemon' \
'update:Update the daemon package (may interrupt running work)' \
'enable-remote-control:Enable remote control for future starts and a currently running managed daemon' \
'disable-remote-control:Disable remote control for future starts and a currently running managed daemon' \
'stop:Stop the local app server daemon' \
'version:Print local CLI and running app-server versions as JSON' \
'pid-update-loop:\[internal\] Run the detached pid-backed standalone updater loop' \
    )
    _describe -t commands 'codex help app-server daemon commands' commands "$@"
}
(( $+functions[_codex__help__app-server__daemon__bootstrap_commands] )) ||
_codex__help__app-server__daemon__bootstrap_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server daemon bootstrap commands' commands "$@"
}
(( $+functions[_codex__help__app-server__daemon__disable-remote-control_commands] )) ||
_codex__help__app-server__daemon__disable-remote-control_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server daemon disable-remote-control commands' commands "$@"
}
(( $+functions[_codex__help__app-server__daemon__enable-remote-control_commands] )) ||
_codex__help__app-server__daemon__enable-remote-control_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server daemon enable-remote-control commands' commands "$@"
}
(( $+functions[_codex__help__app-server__daemon__pid-update-loop_commands] )) ||
_codex__help__app-server__daemon__pid-update-loop_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server daemon pid-update-loop commands' commands "$@"
}
(( $+functions[_codex__help__app-server__daemon__restart_commands] )) ||
_codex__help__app-server__daemon__restart_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server daemon restart commands' commands "$@"
}
(( $+functions[_codex__help__app-server__daemon__start_commands] )) ||
_codex__help__app-server__daemon__start_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server daemon start commands' commands "$@"
}
(( $+functions[_codex__help__app-server__daemon__stop_commands] )) ||
_codex__help__app-server__daemon__stop_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server daemon stop commands' commands "$@"
}
(( $+functions[_codex__help__app-server__daemon__update_commands] )) ||
_codex__help__app-server__daemon__update_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server daemon update commands' commands "$@"
}
(( $+functions[_codex__help__app-server__daemon__version_commands] )) ||
_codex__help__app-server__daemon__version_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server daemon version commands' commands "$@"
}
(( $+functions[_codex__help__app-server__generate-internal-json-schema_commands] )) ||
_codex__help__app-server__generate-internal-json-schema_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server generate-internal-json-schema commands' commands "$@"
}
(( $+functions[_codex__help__app-server__generate-json-schema_commands] )) ||
_codex__help__app-server__generate-json-schema_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server generate-json-schema commands' commands "$@"
}
(( $+functions[_codex__help__app-server__generate-ts_commands] )) ||
_codex__help__app-server__generate-ts_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server generate-ts commands' commands "$@"
}
(( $+functions[_codex__help__app-server__proxy_commands] )) ||
_codex__help__app-server__proxy_commands() {
    local commands; commands=()
    _describe -t commands 'codex help app-server proxy commands' commands "$@"
}
(( $+functions[_codex__help__apply_commands] )) ||
_codex__help__apply_commands() {
    local commands; commands=()
    _describe -t commands 'codex help apply commands' commands "$@"
}
(( $+functions[_codex__help__archive_commands] )) ||
_codex__help__archive_commands() {
    local commands; commands=()
    _describe -t commands 'codex help archive commands' commands "$@"
}
(( $+functions[_codex__help__cloud_commands] )) ||
_codex__help__cloud_commands() {
    local commands; commands=(
'exec:Submit a new Codex Cloud task without launching the TUI' \
'status:Show the status of a Codex Cloud task' \
'list:List Codex Cloud tasks' \
'apply:Apply the diff for a Codex Cloud task locally' \
'diff:Show the unified diff for a Codex Cloud task' \
    )
    _describe -t commands 'codex help cloud commands' commands "$@"
}
(( $+functions[_codex__help__cloud__apply_commands] )) ||
_codex__help__cloud__apply_commands() {
    local commands; commands=()
    _describe -t commands 'codex help cloud apply commands' commands "$@"
}
(( $+functions[_codex__help__cloud__diff_commands] )) ||
_codex__help__cloud__diff_commands() {
    local commands; commands=()
    _describe -t commands 'codex help cloud diff commands' commands "$@"
}
(( $+functions[_codex__help__cloud__exec_commands] )) ||
_codex__help__cloud__exec_commands() {
    local commands; commands=()
    _describe -t commands 'codex help cloud exec commands' commands "$@"
}
(( $+functions[_codex__help__cloud__list_commands] )) ||
_codex__help__cloud__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex help cloud list commands' commands "$@"
}
(( $+functions[_codex__help__cloud__status_commands] )) ||
_codex__help__cloud__status_commands() {
    local commands; commands=()
    _describe -t commands 'codex help cloud status commands' commands "$@"
}
(( $+functions[_codex__help__completion_commands] )) ||
_codex__help__completion_commands() {
    local commands; commands=()
    _describe -t commands 'codex help completion commands' commands "$@"
}
(( $+functions[_codex__help__debug_commands] )) ||
_codex__help__debug_commands() {
    local commands; commands=(
'models:Render the raw model catalog as JSON' \
'app-server:Tooling\: helps debug the app server' \
'prompt-input:Render the model-visible prompt input list as JSON' \
'trace-reduce:Replay a rollout trace bundle and write reduced state JSON' \
'clear-memories:Internal\: reset local memory state for a fresh start' \
    )
    _describe -t commands 'codex help debug commands' commands "$@"
}
(( $+functions[_codex__help__debug__app-server_commands] )) ||
_codex__help__debug__app-server_commands() {
    local commands; commands=(
'send-message-v2:' \
    )
    _describe -t commands 'codex help debug app-server commands' commands "$@"
}
(( $+functions[_codex__help__debug__app-server__send-message-v2_commands] )) ||
_codex__help__debug__app-server__send-message-v2_commands() {
    local commands; commands=()
    _describe -t commands 'codex help debug app-server send-message-v2 commands' commands "$@"
}
(( $+functions[_codex__help__debug__clear-memories_commands] )) ||
_codex__help__debug__clear-memories_commands() {
    local commands; commands=()
    _describe -t commands 'codex help debug clear-memories commands' commands "$@"
}
(( $+functions[_codex__help__debug__models_commands] )) ||
_codex__help__debug__models_commands() {
    local commands; commands=()
    _describe -t commands 'codex help debug models commands' commands "$@"
}
(( $+functions[_codex__help__debug__prompt-input_commands] )) ||
_codex__help__debug__prompt-input_commands() {
    local commands; commands=()
    _describe -t commands 'codex help debug prompt-input commands' commands "$@"
}
(( $+functions[_codex__help__debug__trace-reduce_commands] )) ||
_codex__help__debug__trace-reduce_commands() {
    local commands; commands=()
    _describe -t commands 'codex help debug trace-reduce commands' commands "$@"
}
(( $+functions[_codex__help__delete_commands] )) ||
_codex__help__delete_commands() {
    local commands; commands=()
    _describe -t commands 'codex help delete commands' commands "$@"
}
(( $+functions[_codex__help__doctor_commands] )) ||
_codex__help__doctor_commands() {
    local commands; commands=()
    _describe -t commands 'codex help doctor commands' commands "$@"
}
(( $+functions[_codex__help__exec_commands] )) ||
_codex__help__exec_commands() {
    local commands; commands=(
'resume:Resume a previous session by id or pick the most recent with --last' \
'fork:Fork a previous session by id into a new session' \
'review:Run a code review against the current repository' \
    )
    _describe -t commands 'codex help exec commands' commands "$@"
}
(( $+functions[_codex__help__exec__fork_commands] )) ||
_codex__help__exec__fork_commands() {
    local commands; commands=()
    _describe -t commands 'codex help exec fork commands' commands "$@"
}
(( $+functions[_codex__help__exec__resume_commands] )) ||
_codex__help__exec__resume_commands() {
    local commands; commands=()
    _describe -t commands 'codex help exec resume commands' commands "$@"
}
(( $+functions[_codex__help__exec__review_commands] )) ||
_codex__help__exec__review_commands() {
    local commands; commands=()
    _describe -t commands 'codex help exec review commands' commands "$@"
}
(( $+functions[_codex__help__exec-server_commands] )) ||
_codex__help__exec-server_commands() {
    local commands; commands=(
'forward:Register an existing WebSocket exec-server as a remote environment' \
    )
    _describe -t commands 'codex help exec-server commands' commands "$@"
}
(( $+functions[_codex__help__exec-server__forward_commands] )) ||
_codex__help__exec-server__forward_commands() {
    local commands; commands=()
    _describe -t commands 'codex help exec-server forward commands' commands "$@"
}
(( $+functions[_codex__help__execpolicy_commands] )) ||
_codex__help__execpolicy_commands() {
    local commands; commands=(
'check:Check execpolicy files against a command' \
    )
    _describe -t commands 'codex help execpolicy commands' commands "$@"
}
(( $+functions[_codex__help__execpolicy__check_commands] )) ||
_codex__help__execpolicy__check_commands() {
    local commands; commands=()
    _describe -t commands 'codex help execpolicy check commands' commands "$@"
}
(( $+functions[_codex__help__features_commands] )) ||
_codex__help__features_commands() {
    local commands; commands=(
'list:List known features with their stage and effective state' \
'enable:Enable a feature in config.toml' \
'disable:Disable a feature in config.toml' \
    )
    _describe -t commands 'codex help features commands' commands "$@"
}
(( $+functions[_codex__help__features__disable_commands] )) ||
_codex__help__features__disable_commands() {
    local commands; commands=()
    _describe -t commands 'codex help features disable commands' commands "$@"
}
(( $+functions[_codex__help__features__enable_commands] )) ||
_codex__help__features__enable_commands() {
    local commands; commands=()
    _describe -t commands 'codex help features enable commands' commands "$@"
}
(( $+functions[_codex__help__features__list_commands] )) ||
_codex__help__features__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex help features list commands' commands "$@"
}
(( $+functions[_codex__help__fork_commands] )) ||
_codex__help__fork_commands() {
    local commands; commands=()
    _describe -t commands 'codex help fork commands' commands "$@"
}
(( $+functions[_codex__help__git-credential_commands] )) ||
_codex__help__git-credential_commands() {
    local commands; commands=()
    _describe -t commands 'codex help git-credential commands' commands "$@"
}
(( $+functions[_codex__help__help_commands] )) ||
_codex__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex help help commands' commands "$@"
}
(( $+functions[_codex__help__login_commands] )) ||
_codex__help__login_commands() {
    local commands; commands=(
'status:Show login status' \
    )
    _describe -t commands 'codex help login commands' commands "$@"
}
(( $+functions[_codex__help__login__status_commands] )) ||
_codex__help__login__status_commands() {
    local commands; commands=()
    _describe -t commands 'codex help login status commands' commands "$@"
}
(( $+functions[_codex__help__logout_commands] )) ||
_codex__help__logout_commands() {
    local commands; commands=()
    _describe -t commands 'codex help logout commands' commands "$@"
}
(( $+functions[_codex__help__mcp_commands] )) ||
_codex__help__mcp_commands() {
    local commands; commands=(
'list:' \
'get:' \
'add:' \
'remove:' \
'login:' \
'logout:' \
    )
    _describe -t commands 'codex help mcp commands' commands "$@"
}
(( $+functions[_codex__help__mcp__add_commands] )) ||
_codex__help__mcp__add_commands() {
    local commands; commands=()
    _describe -t commands 'codex help mcp add commands' commands "$@"
}
(( $+functions[_codex__help__mcp__get_commands] )) ||
_codex__help__mcp__get_commands() {
    local commands; commands=()
    _describe -t commands 'codex help mcp get commands' commands "$@"
}
(( $+functions[_codex__help__mcp__list_commands] )) ||
_codex__help__mcp__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex help mcp list commands' commands "$@"
}
(( $+functions[_codex__help__mcp__login_commands] )) ||
_codex__help__mcp__login_commands() {
    local commands; commands=()
    _describe -t commands 'codex help mcp login commands' commands "$@"
}
(( $+functions[_codex__help__mcp__logout_commands] )) ||
_codex__help__mcp__logout_commands() {
    local commands; commands=()
    _describe -t commands 'codex help mcp logout commands' commands "$@"
}
(( $+functions[_codex__help__mcp__remove_commands] )) ||
_codex__help__mcp__remove_commands() {
    local commands; commands=()
    _describe -t commands 'codex help mcp remove commands' commands "$@"
}
(( $+functions[_codex__help__migrate-nfs-db_commands] )) ||
_codex__help__migrate-nfs-db_commands() {
    local commands; commands=()
    _describe -t commands 'codex help migrate-nfs-db commands' commands "$@"
}
(( $+functions[_codex__help__migrate-rollouts_commands] )) ||
_codex__help__migrate-rollouts_commands() {
    local commands; commands=()
    _describe -t commands 'codex help migrate-rollouts commands' commands "$@"
}
(( $+functions[_codex__help__plugin_commands] )) ||
_codex__help__plugin_commands() {
    local commands; commands=(
'add:Install a plugin from a configured or remote marketplace' \
'list:List plugins available from configured and remote marketplaces' \
'marketplace:Add, list, upgrade, or remove configured plugin marketplaces' \
'remove:Uninstall a plugin and remove its local cache' \
    )
    _describe -t commands 'codex help plugin commands' commands "$@"
}
(( $+functions[_codex__help__plugin__add_commands] )) ||
_codex__help__plugin__add_commands() {
    local commands; commands=()
    _describe -t commands 'codex help plugin add commands' commands "$@"
}
(( $+functions[_codex__help__plugin__list_commands] )) ||
_codex__help__plugin__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex help plugin list commands' commands "$@"
}
(( $+functions[_codex__help__plugin__marketplace_commands] )) ||
_codex__help__plugin__marketplace_commands() {
    local commands; commands=(
'add:Add a local or Git marketplace to the configured marketplace sources' \
'list:List plugin marketplaces Codex is currently considering and their roots' \
'upgrade:Refresh configured Git marketplace snapshots' \
'remove:Remove a configured marketplace source by name' \
    )
    _describe -t commands 'codex help plugin marketplace commands' commands "$@"
}
(( $+functions[_codex__help__plugin__marketplace__add_commands] )) ||
_codex__help__plugin__marketplace__add_commands() {
    local commands; commands=()
    _describe -t commands 'codex help plugin marketplace add commands' commands "$@"
}
(( $+functions[_codex__help__plugin__marketplace__list_commands] )) ||
_codex__help__plugin__marketplace__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex help plugin marketplace list commands' commands "$@"
}
(( $+functions[_codex__help__plugin__marketplace__remove_commands] )) ||
_codex__help__plugin__marketplace__remove_commands() {
    local commands; commands=()
    _describe -t commands 'codex help plugin marketplace remove commands' commands "$@"
}
(( $+functions[_codex__help__plugin__marketplace__upgrade_commands] )) ||
_codex__help__plugin__marketplace__upgrade_commands() {
    local commands; commands=()
    _describe -t commands 'codex help plugin marketplace upgrade commands' commands "$@"
}
(( $+functions[_codex__help__plugin__remove_commands] )) ||
_codex__help__plugin__remove_commands() {
    local commands; commands=()
    _describe -t commands 'codex help plugin remove commands' commands "$@"
}
(( $+functions[_codex__help__queue_commands] )) ||
_codex__help__queue_commands() {
    local commands; commands=()
    _describe -t commands 'codex help queue commands' commands "$@"
}
(( $+functions[_codex__help__remote-control_commands] )) ||
_codex__help__remote-control_commands() {
    local commands; commands=(
'start:Start the app-server daemon with remote control enabled' \
'stop:Stop the app-server daemon' \
'pair:Create and print a short-lived manual pairing code' \
    )
    _describe -t commands 'codex help remote-control commands' commands "$@"
}
(( $+functions[_codex__help__remote-control__pair_commands] )) ||
_codex__help__remote-control__pair_commands() {
    local commands; commands=()
    _describe -t commands 'codex help remote-control pair commands' commands "$@"
}
(( $+functions[_codex__help__remote-control__start_commands] )) ||
_codex__help__remote-control__start_commands() {
    local commands; commands=()
    _describe -t commands 'codex help remote-control start commands' commands "$@"
}
(( $+functions[_codex__help__remote-control__stop_commands] )) ||
_codex__help__remote-control__stop_commands() {
    local commands; commands=()
    _describe -t commands 'codex help remote-control stop commands' commands "$@"
}
(( $+functions[_codex__help__responses-api-proxy_commands] )) ||
_codex__help__responses-api-proxy_commands() {
    local commands; commands=()
    _describe -t commands 'codex help responses-api-proxy commands' commands "$@"
}
(( $+functions[_codex__help__resume_commands] )) ||
_codex__help__resume_commands() {
    local commands; commands=()
    _describe -t commands 'codex help resume commands' commands "$@"
}
(( $+functions[_codex__help__review_commands] )) ||
_codex__help__review_commands() {
    local commands; commands=()
    _describe -t commands 'codex help review commands' commands "$@"
}
(( $+functions[_codex__help__sandbox_commands] )) ||
_codex__help__sandbox_commands() {
    local commands; commands=(
'uninstall:Remove the legacy Windows sandbox'\''s machine-wide accounts and network rules' \
    )
    _describe -t commands 'codex help sandbox commands' commands "$@"
}
(( $+functions[_codex__help__sandbox__uninstall_commands] )) ||
_codex__help__sandbox__uninstall_commands() {
    local commands; commands=()
    _describe -t commands 'codex help sandbox uninstall commands' commands "$@"
}
(( $+functions[_codex__help__tcp-tunnel_commands] )) ||
_codex__help__tcp-tunnel_commands() {
    local commands; commands=()
    _describe -t commands 'codex help tcp-tunnel commands' commands "$@"
}
(( $+functions[_codex__help__unarchive_commands] )) ||
_codex__help__unarchive_commands() {
    local commands; commands=()
    _describe -t commands 'codex help unarchive commands' commands "$@"
}
(( $+functions[_codex__help__update_commands] )) ||
_codex__help__update_commands() {
    local commands; commands=()
    _describe -t commands 'codex help update commands' commands "$@"
}
(( $+functions[_codex__login_commands] )) ||
_codex__login_commands() {
    local commands; commands=(
'status:Show login status' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex login commands' commands "$@"
}
(( $+functions[_codex__login__help_commands] )) ||
_codex__login__help_commands() {
    local commands; commands=(
'status:Show login status' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex login help commands' commands "$@"
}
(( $+functions[_codex__login__help__help_commands] )) ||
_codex__login__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex login help help commands' commands "$@"
}
(( $+functions[_codex__login__help__status_commands] )) ||
_codex__login__help__status_commands() {
    local commands; commands=()
    _describe -t commands 'codex login help status commands' commands "$@"
}
(( $+functions[_codex__login__status_commands] )) ||
_codex__login__status_commands() {
    local commands; commands=()
    _describe -t commands 'codex login status commands' commands "$@"
}
(( $+functions[_codex__logout_commands] )) ||
_codex__logout_commands() {
    local commands; commands=()
    _describe -t commands 'codex logout commands' commands "$@"
}
(( $+functions[_codex__mcp_commands] )) ||
_codex__mcp_commands() {
    local commands; commands=(
'list:' \
'get:' \
'add:' \
'remove:' \
'login:' \
'logout:' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex mcp commands' commands "$@"
}
(( $+functions[_codex__mcp__add_commands] )) ||
_codex__mcp__add_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp add commands' commands "$@"
}
(( $+functions[_codex__mcp__get_commands] )) ||
_codex__mcp__get_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp get commands' commands "$@"
}
(( $+functions[_codex__mcp__help_commands] )) ||
_codex__mcp__help_commands() {
    local commands; commands=(
'list:' \
'get:' \
'add:' \
'remove:' \
'login:' \
'logout:' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex mcp help commands' commands "$@"
}
(( $+functions[_codex__mcp__help__add_commands] )) ||
_codex__mcp__help__add_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp help add commands' commands "$@"
}
(( $+functions[_codex__mcp__help__get_commands] )) ||
_codex__mcp__help__get_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp help get commands' commands "$@"
}
(( $+functions[_codex__mcp__help__help_commands] )) ||
_codex__mcp__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp help help commands' commands "$@"
}
(( $+functions[_codex__mcp__help__list_commands] )) ||
_codex__mcp__help__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp help list commands' commands "$@"
}
(( $+functions[_codex__mcp__help__login_commands] )) ||
_codex__mcp__help__login_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp help login commands' commands "$@"
}
(( $+functions[_codex__mcp__help__logout_commands] )) ||
_codex__mcp__help__logout_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp help logout commands' commands "$@"
}
(( $+functions[_codex__mcp__help__remove_commands] )) ||
_codex__mcp__help__remove_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp help remove commands' commands "$@"
}
(( $+functions[_codex__mcp__list_commands] )) ||
_codex__mcp__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp list commands' commands "$@"
}
(( $+functions[_codex__mcp__login_commands] )) ||
_codex__mcp__login_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp login commands' commands "$@"
}
(( $+functions[_codex__mcp__logout_commands] )) ||
_codex__mcp__logout_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp logout commands' commands "$@"
}
(( $+functions[_codex__mcp__remove_commands] )) ||
_codex__mcp__remove_commands() {
    local commands; commands=()
    _describe -t commands 'codex mcp remove commands' commands "$@"
}
(( $+functions[_codex__migrate-nfs-db_commands] )) ||
_codex__migrate-nfs-db_commands() {
    local commands; commands=()
    _describe -t commands 'codex migrate-nfs-db commands' commands "$@"
}
(( $+functions[_codex__migrate-rollouts_commands] )) ||
_codex__migrate-rollouts_commands() {
    local commands; commands=()
    _describe -t commands 'codex migrate-rollouts commands' commands "$@"
}
(( $+functions[_codex__plugin_commands] )) ||
_codex__plugin_commands() {
    local commands; commands=(
'add:Install a plugin from a configured or remote marketplace' \
'list:List plugins available from configured and remote marketplaces' \
'marketplace:Add, list, upgrade, or remove configured plugin marketplaces' \
'remove:Uninstall a plugin and remove its local cache' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex plugin commands' commands "$@"
}
(( $+functions[_codex__plugin__add_commands] )) ||
_codex__plugin__add_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin add commands' commands "$@"
}
(( $+functions[_codex__plugin__help_commands] )) ||
_codex__plugin__help_commands() {
    local commands; commands=(
'add:Install a plugin from a configured or remote marketplace' \
'list:List plugins available from configured and remote marketplaces' \
'marketplace:Add, list, upgrade, or remove configured plugin marketplaces' \
'remove:Uninstall a plugin and remove its local cache' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex plugin help commands' commands "$@"
}
(( $+functions[_codex__plugin__help__add_commands] )) ||
_codex__plugin__help__add_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin help add commands' commands "$@"
}
(( $+functions[_codex__plugin__help__help_commands] )) ||
_codex__plugin__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin help help commands' commands "$@"
}
(( $+functions[_codex__plugin__help__list_commands] )) ||
_codex__plugin__help__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin help list commands' commands "$@"
}
(( $+functions[_codex__plugin__help__marketplace_commands] )) ||
_codex__plugin__help__marketplace_commands() {
    local commands; commands=(
'add:Add a local or Git marketplace to the configured marketplace sources' \
'list:List plugin marketplaces Codex is currently considering and their roots' \
'upgrade:Refresh configured Git marketplace snapshots' \
'remove:Remove a configured marketplace source by name' \
    )
    _describe -t commands 'codex plugin help marketplace commands' commands "$@"
}
(( $+functions[_codex__plugin__help__marketplace__add_commands] )) ||
_codex__plugin__help__marketplace__add_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin help marketplace add commands' commands "$@"
}
(( $+functions[_codex__plugin__help__marketplace__list_commands] )) ||
_codex__plugin__help__marketplace__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin help marketplace list commands' commands "$@"
}
(( $+functions[_codex__plugin__help__marketplace__remove_commands] )) ||
_codex__plugin__help__marketplace__remove_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin help marketplace remove commands' commands "$@"
}
(( $+functions[_codex__plugin__help__marketplace__upgrade_commands] )) ||
_codex__plugin__help__marketplace__upgrade_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin help marketplace upgrade commands' commands "$@"
}
(( $+functions[_codex__plugin__help__remove_commands] )) ||
_codex__plugin__help__remove_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin help remove commands' commands "$@"
}
(( $+functions[_codex__plugin__list_commands] )) ||
_codex__plugin__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin list commands' commands "$@"
}
(( $+functions[_codex__plugin__marketplace_commands] )) ||
_codex__plugin__marketplace_commands() {
    local commands; commands=(
'add:Add a local or Git marketplace to the configured marketplace sources' \
'list:List plugin marketplaces Codex is currently considering and their roots' \
'upgrade:Refresh configured Git marketplace snapshots' \
'remove:Remove a configured marketplace source by name' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex plugin marketplace commands' commands "$@"
}
(( $+functions[_codex__plugin__marketplace__add_commands] )) ||
_codex__plugin__marketplace__add_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin marketplace add commands' commands "$@"
}
(( $+functions[_codex__plugin__marketplace__help_commands] )) ||
_codex__plugin__marketplace__help_commands() {
    local commands; commands=(
'add:Add a local or Git marketplace to the configured marketplace sources' \
'list:List plugin marketplaces Codex is currently considering and their roots' \
'upgrade:Refresh configured Git marketplace snapshots' \
'remove:Remove a configured marketplace source by name' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex plugin marketplace help commands' commands "$@"
}
(( $+functions[_codex__plugin__marketplace__help__add_commands] )) ||
_codex__plugin__marketplace__help__add_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin marketplace help add commands' commands "$@"
}
(( $+functions[_codex__plugin__marketplace__help__help_commands] )) ||
_codex__plugin__marketplace__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin marketplace help help commands' commands "$@"
}
(( $+functions[_codex__plugin__marketplace__help__list_commands] )) ||
_codex__plugin__marketplace__help__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin marketplace help list commands' commands "$@"
}
(( $+functions[_codex__plugin__marketplace__help__remove_commands] )) ||
_codex__plugin__marketplace__help__remove_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin marketplace help remove commands' commands "$@"
}
(( $+functions[_codex__plugin__marketplace__help__upgrade_commands] )) ||
_codex__plugin__marketplace__help__upgrade_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin marketplace help upgrade commands' commands "$@"
}
(( $+functions[_codex__plugin__marketplace__list_commands] )) ||
_codex__plugin__marketplace__list_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin marketplace list commands' commands "$@"
}
(( $+functions[_codex__plugin__marketplace__remove_commands] )) ||
_codex__plugin__marketplace__remove_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin marketplace remove commands' commands "$@"
}
(( $+functions[_codex__plugin__marketplace__upgrade_commands] )) ||
_codex__plugin__marketplace__upgrade_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin marketplace upgrade commands' commands "$@"
}
(( $+functions[_codex__plugin__remove_commands] )) ||
_codex__plugin__remove_commands() {
    local commands; commands=()
    _describe -t commands 'codex plugin remove commands' commands "$@"
}
(( $+functions[_codex__queue_commands] )) ||
_codex__queue_commands() {
    local commands; commands=()
    _describe -t commands 'codex queue commands' commands "$@"
}
(( $+functions[_codex__remote-control_commands] )) ||
_codex__remote-control_commands() {
    local commands; commands=(
'start:Start the app-server daemon with remote control enabled' \
'stop:Stop the app-server daemon' \
'pair:Create and print a short-lived manual pairing code' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex remote-control commands' commands "$@"
}
(( $+functions[_codex__remote-control__help_commands] )) ||
_codex__remote-control__help_commands() {
    local commands; commands=(
'start:Start the app-server daemon with remote control enabled' \
'stop:Stop the app-server daemon' \
'pair:Create and print a short-lived manual pairing code' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex remote-control help commands' commands "$@"
}
(( $+functions[_codex__remote-control__help__help_commands] )) ||
_codex__remote-control__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex remote-control help help commands' commands "$@"
}
(( $+functions[_codex__remote-control__help__pair_commands] )) ||
_codex__remote-control__help__pair_commands() {
    local commands; commands=()
    _describe -t commands 'codex remote-control help pair commands' commands "$@"
}
(( $+functions[_codex__remote-control__help__start_commands] )) ||
_codex__remote-control__help__start_commands() {
    local commands; commands=()
    _describe -t commands 'codex remote-control help start commands' commands "$@"
}
(( $+functions[_codex__remote-control__help__stop_commands] )) ||
_codex__remote-control__help__stop_commands() {
    local commands; commands=()
    _describe -t commands 'codex remote-control help stop commands' commands "$@"
}
(( $+functions[_codex__remote-control__pair_commands] )) ||
_codex__remote-control__pair_commands() {
    local commands; commands=()
    _describe -t commands 'codex remote-control pair commands' commands "$@"
}
(( $+functions[_codex__remote-control__start_commands] )) ||
_codex__remote-control__start_commands() {
    local commands; commands=()
    _describe -t commands 'codex remote-control start commands' commands "$@"
}
(( $+functions[_codex__remote-control__stop_commands] )) ||
_codex__remote-control__stop_commands() {
    local commands; commands=()
    _describe -t commands 'codex remote-control stop commands' commands "$@"
}
(( $+functions[_codex__responses-api-proxy_commands] )) ||
_codex__responses-api-proxy_commands() {
    local commands; commands=()
    _describe -t commands 'codex responses-api-proxy commands' commands "$@"
}
(( $+functions[_codex__resume_commands] )) ||
_codex__resume_commands() {
    local commands; commands=()
    _describe -t commands 'codex resume commands' commands "$@"
}
(( $+functions[_codex__review_commands] )) ||
_codex__review_commands() {
    local commands; commands=()
    _describe -t commands 'codex review commands' commands "$@"
}
(( $+functions[_codex__sandbox_commands] )) ||
_codex__sandbox_commands() {
    local commands; commands=(
'uninstall:Remove the legacy Windows sandbox'\''s machine-wide accounts and network rules' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex sandbox commands' commands "$@"
}
(( $+functions[_codex__sandbox__help_commands] )) ||
_codex__sandbox__help_commands() {
    local commands; commands=(
'uninstall:Remove the legacy Windows sandbox'\''s machine-wide accounts and network rules' \
'help:Print this message or the help of the given subcommand(s)' \
    )
    _describe -t commands 'codex sandbox help commands' commands "$@"
}
(( $+functions[_codex__sandbox__help__help_commands] )) ||
_codex__sandbox__help__help_commands() {
    local commands; commands=()
    _describe -t commands 'codex sandbox help help commands' commands "$@"
}
(( $+functions[_codex__sandbox__help__uninstall_commands] )) ||
_codex__sandbox__help__uninstall_commands() {
    local commands; commands=()
    _describe -t commands 'codex sandbox help uninstall commands' commands "$@"
}
(( $+functions[_codex__sandbox__uninstall_commands] )) ||
_codex__sandbox__uninstall_commands() {
    local commands; commands=()
    _describe -t commands 'codex sandbox uninstall commands' commands "$@"
}
(( $+functions[_codex__tcp-tunnel_commands] )) ||
_codex__tcp-tunnel_commands() {
    local commands; commands=()
    _describe -t commands 'codex tcp-tunnel commands' commands "$@"
}
(( $+functions[_codex__unarchive_commands] )) ||
_codex__unarchive_commands() {
    local commands; commands=()
    _describe -t commands 'codex unarchive commands' commands "$@"
}
(( $+functions[_codex__update_commands] )) ||
_codex__update_commands() {
    local commands; commands=()
    _describe -t commands 'codex update commands' commands "$@"
}

if [ "$funcstack[1]" = "_codex" ]; then
    _codex "$@"
else
    compdef _codex codex
fi
