# Every way in which a run is rejected before its Job. The tests of the planner, of lint and of the operator share it.
# Each case patches a valid configuration: `recipe`, `agent` and `pod` (a Station's pod) are JSON merge patches.
# `reason` and `says` describe the first problem, and `also` the others, in order. A case must give no further problem.

- { reason: UnsupportedExecution, says: delivery needs execution interactive, recipe: { execution: batch } }
- { reason: UnsupportedExecution, says: realtime is not supported, recipe: { execution: realtime, delivery: null } }
- { reason: NoRepository, says: needs a repo, recipe: { resources: null } }
- { reason: NoCredential, says: needs a git credential, recipe: { resources: { repos: [{ name: app, url: acme/app }] } } }
- { reason: IncompleteBroker, says: both parameters, agent: { parameters: { git_credential: only-this } } }
- { reason: InvalidBranch, says: '"a..b"', agent: { branch: a..b } }
- { reason: InvalidBranch, says: '"--force"', agent: { branch: --force } }
- { reason: InvalidBase, says: '"ma in"', recipe: { delivery: { pullRequest: { base: ma in } } } }
- { reason: BranchIsBase, says: equals the base, agent: { branch: main } }
- { reason: NoTargetRepo, says: owner/name, agent: { targetRepo: ../app } }
- reason: NoTargetRepo
  says: no owner/name
  agent: { targetRepo: null }
  recipe:
    resources: { repos: [{ name: app, url: "https://git.example.com/app.git", token_secret: T }] }
    delivery: { pullRequest: { apiUrl: "https://git.example.com/api/v1" } }
- reason: NoApiUrl
  says: github.com.example.com
  recipe:
    resources: { repos: [{ name: app, url: "https://github.com.example.com/acme/app.git", token_secret: T }] }
    delivery: { pullRequest: { apiUrl: null } }
- { reason: UnsupportedForge, says: GitLab is not supported, recipe: { delivery: { pullRequest: { apiUrl: "https://gitlab.com/api/v4" } } } }
- { reason: UnsupportedForge, says: GitLab is not supported, recipe: { delivery: { pullRequest: { apiUrl: "https://git.example.com/api/v4/" } } } }
- reason: UnsupportedForge
  says: Bitbucket is not supported
  recipe:
    resources: { repos: [{ name: app, url: "git@bitbucket.org:acme/app.git", token_secret: T }] }
    delivery: { pullRequest: { apiUrl: null } }
- { reason: InvalidUrl, says: "write https://github.com/acme/app, and", recipe: { resources: { repos: [{ name: app, url: "https://github.com/acme/app/tree/main", token_secret: T }] } } }
- { reason: UnenforceableSetting, says: Codex cannot offer WebSearch with gpt-6.2-sol, recipe: { model: gpt-6.2-sol, allowed_tools: [Read, Edit, Write, Bash, WebSearch] } }
- { reason: UnenforceableSetting, says: budget cannot be enforced with CLAUDE_CODE_USE_MANTLE, recipe: { network: { unrestricted: true }, budget: { maxCostUsd: 1 }, resources: { env: [{ name: CLAUDE_CODE_USE_MANTLE, value: "1" }] } } }
- { reason: EmptyTitle, says: empty title, recipe: { delivery: { pullRequest: { titleTemplate: "{t}" } } }, agent: { parameters: { t: " " } } }
- { reason: CredentialMapped, says: GH_TOKEN_APP is also mapped, recipe: { resources: { secrets: [{ name: X, ref: GH_TOKEN_APP }] } } }

- reason: CredentialMapped
  says: app.pem is also mapped
  recipe:
    delivery: null
    resources: { repos: [{ name: app, url: a/b, github_app: { id: 1, key_secret: app.pem } }], secrets: [{ name: X, ref: app.pem }] }
- reason: CredentialRoute
  says: envFrom
  recipe: { delivery: null, resources: { repos: [{ name: app, url: a/b, github_app: { id: Iv1, key_secret: app.pem } }] } }
  pod: { containers: [{ name: agent, envFrom: [{ secretRef: { name: agent-secrets } }] }] }
- { reason: InvalidPolicy, says: not an RE2 expression, recipe: { delivery: { policy: { denyPatterns: ["(?=a)"] } } } }
- { reason: InvalidPolicy, says: would match nothing, recipe: { delivery: { policy: { denyPaths: [./keys] } } } }

- { reason: InvalidUrl, says: http or https, recipe: { resources: { repos: [{ name: app, url: "ftp://git.example.com/a/b" }] } } }
- { reason: InvalidUrl, says: password, recipe: { resources: { repos: [{ name: app, url: "https://u:p@git.example.com/a/b" }] } } }
- { reason: InvalidRef, says: upload-pack, recipe: { resources: { repos: [{ name: app, url: a/b, ref: --upload-pack=x, token_secret: T }] } } }
- { reason: InvalidPath, says: inside /workspace, recipe: { resources: { repos: [{ name: app, url: a/b, path: ../postern, token_secret: T }] } } }
- { reason: InvalidPath, says: overlaps, recipe: { resources: { repos: [{ name: a, url: a/b, token_secret: T }, { name: b, url: a/c, path: a/b }] } } }

- reason: ModelNotAllowed
  says: opencode/openrouter/x would run without the gateway
  recipe: { resources: { secrets: [{ name: ANTHROPIC_API_KEY, ref: team-key }] } }
  agent: { model: opencode/openrouter/x }
- { reason: ModelNotAllowed, says: "allowedModels: claude-*", recipe: { allowedModels: [claude-*] }, agent: { model: gpt-5 } }
- reason: CredentialRoute
  says: would give the agent a model's key
  recipe: { delivery: null }
  pod:
    containers: [{ name: agent, volumeMounts: [{ name: s, mountPath: /s }] }]
    volumes: [{ name: s, secret: { secretName: agent-secrets } }]
- reason: MissingParameter
  says: needs the parameter issue, but the Agent has
  recipe: { delivery: { pullRequest: { titleTemplate: "Fix {issue}" } } }
  agent: { parameters: { isue: "1" } }
- { reason: InvalidModel, says: not a valid id, agent: { model: "gpt 5" } }
- { reason: UnenforceableSetting, says: "Codex cannot enforce shell: false", recipe: { shell: false }, agent: { model: GPT-5 } }
- { reason: UnenforceableSetting, says: "Gemini CLI cannot enforce shell: false", recipe: { model: gemini-2.5-pro, shell: false } }
- { reason: UnenforceableSetting, says: "opencode cannot enforce Bash(rm *)", recipe: { model: opencode, disallowed_tools: ["Bash(rm *)"] } }
- { reason: UnenforceableSetting, says: only one of Edit and Write, recipe: { model: opencode, disallowed_tools: [Write] } }
- { reason: UnenforceableSetting, says: take away, recipe: { model: o3, allowed_tools: [Read] } }
- { reason: UnenforceableSetting, says: max_turns cannot, recipe: { network: { unrestricted: true }, model: opencode/amazon-bedrock/x, max_turns: 3 } }
- { reason: UnenforceableSetting, says: cannot enforce budget, recipe: { model: exec, tool_config: { command: [sh] }, budget: { maxTokens: 1 } } }
- reason: UnenforceableSetting
  says: budget cannot be enforced with CLAUDE_CODE_USE_BEDROCK
  recipe: { network: { unrestricted: true }, budget: { maxTokens: 1 } }
  pod: { containers: [{ name: agent, env: [{ name: CLAUDE_CODE_USE_BEDROCK, value: "1" }] }] }
- { reason: UnenforceableSetting, says: over sse, recipe: { model: o3, resources: { mcp_servers: [{ name: m, transport: sse, url: "https://mcp.example.com" }] } } }
- { reason: UnenforceableSetting, says: has mcp_servers, recipe: { shell: false, resources: { mcp_servers: [{ name: m, command: x }] } } }
- { reason: UnenforceableSetting, says: own report, recipe: { output: { schema: {} }, delivery: { pullRequest: { languages: [English] } } } }
- { reason: UnenforceableSetting, says: "Gemini CLI cannot enforce Agent", recipe: { model: gemini-2.5-pro, allowed_tools: [Agent] } }
- { reason: CredentialMapped, says: budgeted model, recipe: { budget: { maxTokens: 1 }, resources: { secrets: [{ name: X, ref: ANTHROPIC_API_KEY }] } } }
- { reason: InvalidMcpServer, says: needs a command, recipe: { resources: { mcp_servers: [{ name: m }] } } }
- { reason: InvalidMcpServer, says: twice, recipe: { resources: { mcp_servers: [{ name: m, command: x }, { name: m, command: z }] } } }
- { reason: InvalidUrl, says: ANTHROPIC_BASE_URL, recipe: { resources: { env: [{ name: ANTHROPIC_BASE_URL, value: example.com }] } } }
- { reason: InvalidOutput, says: http takes url, recipe: { output: { sinks: [{ type: http }] } } }
- { reason: InvalidOutput, says: inside a repo, recipe: { output: { sinks: [{ type: file, path: app/events }] } } }
- { reason: InvalidOutput, says: is not inside, recipe: { output: { sinks: [{ type: file, path: /tmp/../postern/outbox/x }] } } }
- { reason: InvalidOutput, says: outside /workspace, recipe: { output: { watch: [{ event: e, path: ../etc/passwd }] } } }
- { reason: InvalidOutput, says: there is none, recipe: { output: { select: [{ event: result }] } } }
- { reason: InvalidSchema, says: is not a JSON Schema, recipe: { output: { schema: { type: strng } } } }
- { reason: InvalidSchema, says: names nothing inside the schema, recipe: { output: { schema: '{"$ref": "https://schemas.example.com/x"}' } } }
- { reason: CredentialMapped, says: "a sink credential's key S", recipe: { output: { sinks: [{ type: http, url: "https://a.example.com", headers_secret: S }] }, resources: { secrets: [{ name: X, ref: S }] } } }
- { reason: CredentialMapped, says: as Authorization, recipe: { resources: { mcp_servers: [{ name: m, url: "https://a.example.com", headers_secret: GH_TOKEN_APP }] } } }
- { reason: CredentialMapped, says: "is also the model's", recipe: { resources: { secrets: [{ name: ANTHROPIC_API_KEY, ref: GH_TOKEN_APP }] } } }
- { reason: MissingCommand, says: tool_config.command, recipe: { model: exec, tool_config: null } }
- { reason: UnenforceableSetting, says: max_turns, recipe: { model: exec, tool_config: { command: [sh] }, max_turns: 3 } }
- { reason: UnenforceableSetting, says: disallowed_tools, recipe: { model: exec, tool_config: { command: [sh] }, disallowed_tools: [Bash] } }
- { reason: UnenforceableSetting, says: "Write(keys/**)", recipe: { disallowed_tools: ["Write(keys/**)"] } }
- { reason: UnenforceableSetting, says: not a tool rule, recipe: { disallowed_tools: [bash] } }
- { reason: UnenforceableSetting, says: "exec cannot enforce shell", recipe: { model: exec, tool_config: { command: [sh] }, shell: false } }
- { reason: UnenforceableSetting, says: only file tools, recipe: { shell: false, allowed_tools: [Read, "Bash(ls)"] } }
- { reason: UnenforceableSetting, says: bypass, recipe: { shell: false, permission_mode: bypass } }
- { reason: NoDelivery, says: continueBranch needs a recipe, recipe: { delivery: null }, agent: { continueBranch: true } }
- { reason: InvalidArgument, says: NUL, recipe: { resources: { env: [{ name: X, value: "a\0b" }] } } }

- { reason: NoAgentContainer, says: named agent, pod: { containers: [{ name: main, image: x }] } }
- { reason: ReservedName, says: container named courier, pod: { containers: [{ name: agent }, { name: courier, image: x }] } }
- { reason: ReservedName, says: container named gateway, pod: { containers: [{ name: agent }, { name: gateway, image: x }] } }
- { reason: ReservedName, says: container named init, pod: { initContainers: [{ name: init, image: x }] } }
- { reason: ReservedName, says: volume named outbox, pod: { volumes: [{ name: outbox, emptyDir: {} }] } }
- { reason: ReservedName, says: volume named courier, pod: { volumes: [{ name: courier, emptyDir: {} }] } }
- { reason: ReservedName, says: mounts the volume courier, pod: { containers: [{ name: agent, volumeMounts: [{ name: courier, mountPath: /c }] }] } }
- reason: ReservedName
  says: mounts the volume postern-secrets-courier
  pod: { initContainers: [{ name: peek, image: x, volumeMounts: [{ name: postern-secrets-courier, mountPath: /c }] }] }
- reason: ReservedName
  says: mount at /postern/stage
  pod: { containers: [{ name: agent, volumeMounts: [{ name: workspace, mountPath: /x/../postern/stage }] }] }

- { reason: UnsafeStation, says: hostNetwork, pod: { hostNetwork: true } }
- { reason: UnsafeStation, says: hostPID, pod: { hostPID: true } }
- { reason: UnsafeStation, says: hostIPC, pod: { hostIPC: true } }
- { reason: UnsafeStation, says: shareProcessNamespace, pod: { shareProcessNamespace: true } }
- { reason: UnsafeStation, says: automountServiceAccountToken, pod: { automountServiceAccountToken: true } }
- { reason: UnsafeStation, says: service-account token, pod: { volumes: [{ name: t, projected: { sources: [{ serviceAccountToken: { path: t } }] } }] } }
- { reason: UnsafeStation, says: hostPath, pod: { volumes: [{ name: h, hostPath: { path: /data } }] } }
- { reason: UnsafeStation, says: privileged, pod: { initContainers: [{ name: p, image: x, securityContext: { privileged: true } }] } }
- { reason: UnsafeStation, says: exec probe, pod: { containers: [{ name: agent, livenessProbe: { exec: { command: [x] } } }] } }
- { reason: UnsafeStation, says: hook, pod: { containers: [{ name: agent, lifecycle: { postStart: { exec: { command: [x] } } } }] } }
- { reason: UnsafeStation, says: root, pod: { securityContext: { runAsUser: 0 } } }
- { reason: UnsafeStation, says: capabilities, pod: { containers: [{ name: agent, securityContext: { capabilities: { add: [SYS_PTRACE] } } }] } }

- { reason: CredentialRoute, says: envFrom of container agent, pod: { containers: [{ name: agent, envFrom: [{ secretRef: { name: agent-secrets } }] }] } }
- reason: CredentialRoute
  says: env of container side
  pod: { initContainers: [{ name: side, image: x, env: [{ name: T, valueFrom: { secretKeyRef: { name: agent-secrets, key: GH_TOKEN_APP } } }] }] }
- { reason: CredentialRoute, says: volume s, pod: { volumes: [{ name: s, secret: { secretName: agent-secrets } }] } }
- reason: CredentialRoute
  says: volume p
  pod: { volumes: [{ name: p, projected: { sources: [{ secret: { name: agent-secrets, items: [{ key: GH_TOKEN_APP, path: t }] } }] } }] }
- { reason: CredentialRoute, says: "a run's plan", pod: { volumes: [{ name: s, secret: { secretName: agent-plan-0123 } }] } }

# In these cases, later checks depend on the invalid field. Each case must still report only one problem.
- { reason: InvalidUrl, says: delivery.pullRequest.apiUrl, recipe: { resources: { repos: [{ name: app, url: "https://git.example.com/a/b", token_secret: T }] }, delivery: { pullRequest: { apiUrl: git.example.com } } } }
- { reason: IncompleteBroker, says: add git_credential_url, recipe: { resources: { repos: [{ name: app, url: a/b }] } }, agent: { parameters: { git_credential: only-this } } }
- { reason: InvalidModel, says: '"ex ec"', recipe: { model: ex ec, tool_config: { command: [sh] } } }
- { reason: InvalidModel, says: '"gpt-5, o3"', recipe: { allowedModels: [claude-*, "gpt-5, o3"] }, agent: { model: o3 } }
- { reason: ModelNotAllowed, says: exec would run without the gateway, recipe: { max_turns: 3 }, agent: { model: exec } }
- { reason: EmptyTitle, says: write the pull request's title, recipe: { delivery: { pullRequest: { titleTemplate: " " } } } }
- reason: NoAgentContainer
  says: named agent
  recipe: { output: { sinks: [{ type: file, path: /events/log }] } }
  pod: { containers: [{ name: main, image: x, volumeMounts: [{ name: e, mountPath: /events }] }], volumes: [{ name: e, emptyDir: {} }] }
- reason: ReservedName
  says: volume named outbox
  pod: { containers: [{ name: agent, volumeMounts: [{ name: outbox, mountPath: /o }] }], volumes: [{ name: outbox, emptyDir: {} }] }
- reason: CredentialRoute
  says: would expose the git credential
  recipe: { budget: { maxTokens: 1 }, output: { sinks: [{ type: http, url: "https://a.example.com", headers_secret: S }] } }
  pod: { containers: [{ name: agent, volumeMounts: [{ name: s, mountPath: /s }] }], volumes: [{ name: s, secret: { secretName: agent-secrets } }] }

# These cases have several problems each.
- reason: UnsafeStation
  says: hostNetwork
  also: [{ reason: UnsafeStation, says: hostPID }, { reason: UnsafeStation, says: root }]
  pod: { hostNetwork: true, hostPID: true, securityContext: { runAsUser: 0 } }
- reason: InvalidUrl
  says: the url of repo app
  also:
    - { reason: InvalidRef, says: '"a b"' }
    - { reason: InvalidPath, says: the path of repo lib }
    - { reason: InvalidBase, says: '"a..b"' }
  recipe:
    resources: { repos: [{ name: app, url: "ftp://git.example.com/a/b", ref: a b }, { name: lib, url: a/c, path: /etc }] }
    delivery: { pullRequest: { base: a..b } }
- reason: InvalidPolicy
  says: '"(?=a)"'
  also: [{ reason: InvalidPolicy, says: '"("' }, { reason: InvalidPolicy, says: '"./keys"' }]
  recipe: { delivery: { policy: { denyPatterns: ["(?=a)", fine, "("], denyPaths: [./keys] } } }
- reason: MissingCommand
  says: tool_config.command
  also: [{ reason: UnenforceableSetting, says: max_turns }, { reason: InvalidSchema, says: is not a JSON Schema }]
  recipe: { model: exec, tool_config: null, max_turns: 3, output: { schema: { type: strng } } }
- reason: ReservedName
  says: container named courier
  also:
    - { reason: UnsupportedExecution, says: not batch }
    - { reason: NoTargetRepo, says: owner/name }
    - { reason: BranchIsBase, says: equals the base }
    - { reason: MissingParameter, says: needs the parameter issue }
  recipe: { execution: batch, delivery: { pullRequest: { titleTemplate: "Fix {issue}" } } }
  agent: { branch: main, targetRepo: ../app }
  pod: { containers: [{ name: agent }, { name: courier, image: x }] }
- { reason: InvalidHost, says: "write docs.example.com, without a scheme", recipe: { network: { allow: ["https://docs.example.com/"] } } }
- { reason: InvalidHost, says: is a loopback or link-local address, recipe: { network: { allow: ["127.0.0.1:5432"] } } }
- { reason: ModelUnreachable, says: 'network: { allow: ["bedrock-runtime.eu-west-1.amazonaws.com",', recipe: { network: { allow: [s3.amazonaws.com] }, resources: { env: [{ name: CLAUDE_CODE_USE_BEDROCK, value: "1" }, { name: AWS_REGION, value: eu-west-1 }] } } }
- reason: ModelUnreachable
  says: 'network: { allow: ["llm.example.com:8443"] }'
  recipe:
    network: { allow: ["*"] }
    resources: { env: [{ name: CLAUDE_CODE_USE_BEDROCK, value: "1" }, { name: ANTHROPIC_BEDROCK_BASE_URL, value: "https://llm.example.com:8443/v1" }] }
- reason: CredentialRoute
  says: would expose a remote MCP server's credential
  recipe: { resources: { mcp_servers: [{ name: m, url: "https://mcp.example.com", headers_secret: MCP }] } }
  pod: { containers: [{ name: agent, env: [{ name: X, valueFrom: { secretKeyRef: { name: agent-secrets, key: MCP } } }] }] }

- { reason: NoDelivery, says: verify needs a recipe with delivery, recipe: { delivery: null, verify: { checks: [{ name: a, run: b }] } } }
- { reason: NoDelivery, says: maxRounds needs a recipe with delivery, recipe: { delivery: null, maxRounds: 2 } }
- { reason: UnenforceableSetting, says: setup runs only in the verifier, recipe: { shell: false, setup: [npm ci] } }
- { reason: UnenforceableSetting, says: cannot use skills, recipe: { model: exec, tool_config: { command: [sh] }, skills: [{ configMap: a }] } }
- { reason: InvalidCheck, says: another check, recipe: { verify: { checks: [{ name: a, run: b }, { name: a, run: c }] } } }
- { reason: InvalidCheck, says: the recipe's setup, recipe: { verify: { checks: [{ name: setup, run: b }] } } }
- { reason: InvalidCheck, says: would always pass, recipe: { verify: { checks: [{ name: a, run: " " }] } } }
- { reason: InvalidCheck, says: "memroy, which is not a resource", recipe: { verify: { checks: [{ name: a, run: b }], resources: { limits: { memroy: 1Gi } } } } }
- { reason: InvalidCheck, says: more memory than its limit, recipe: { verify: { checks: [{ name: a, run: b }], resources: { requests: { memory: 2Gi }, limits: { memory: 1Gi } } } } }
- { reason: InvalidSkill, says: either repo and path, recipe: { skills: [{ repo: app, configMap: a }] } }
- { reason: InvalidSkill, says: not the name of an entry, recipe: { skills: [{ repo: acme/skills }] } }
- { reason: InvalidSkill, says: inside its repository, recipe: { skills: [{ repo: app, path: a/../../b }] } }
- { reason: InvalidSigning, says: combined with signingKey, recipe: { delivery: { signWithApp: true, signingKey: ssh } } }
- { reason: InvalidSigning, says: combined with author, recipe: { delivery: { signWithApp: true, author: { name: a, email: b } } } }
- { reason: InvalidSigning, says: set github_app, recipe: { delivery: { signWithApp: true } } }
- { reason: MissingParameter, says: commitMessage needs the parameter nothing, recipe: { delivery: { commitMessage: "{title} {summary} {nothing}" } } }
- { reason: CredentialMapped, says: ssh is also mapped, recipe: { delivery: { signingKey: ssh }, resources: { secrets: [{ name: X, ref: ssh }] } } }
- { reason: CredentialMapped, says: only the courier may hold it, recipe: { delivery: { signingKey: GH_TOKEN_APP } } }
- { reason: CredentialMapped, says: only the courier may hold it, recipe: { delivery: { signingKey: ANTHROPIC_API_KEY } } }
- reason: CredentialMapped
  says: only the courier may hold it
  recipe: { delivery: { signingKey: ssh }, output: { sinks: [{ type: http, url: "https://example.com", headers_secret: ssh }] } }
- reason: CredentialRoute
  says: would expose the signing credential
  recipe: { delivery: { signingKey: ssh } }
  pod: { containers: [{ name: agent }, { name: db, image: db, env: [{ name: K, valueFrom: { secretKeyRef: { name: agent-secrets, key: ssh } } }] }] }
- { reason: ReservedName, says: container named verifier, pod: { containers: [{ name: agent }, { name: verifier, image: x }] } }
- { reason: InvalidFile, says: must be relative, agent: { files: [{ path: ../app/a, content: "" }] } }
- { reason: InvalidFile, says: must be relative, agent: { files: [{ path: /etc/passwd, content: "" }] } }
- { reason: InvalidFile, says: must be relative, agent: { files: [{ path: a/.., content: "" }] } }
- { reason: InvalidFile, says: starts with a dot, agent: { files: [{ path: .claude/settings.json, content: "" }] } }
- { reason: InvalidFile, says: collides with the earlier file a, agent: { files: [{ path: a, content: "" }, { path: a/b, content: "" }] } }
- reason: UnsafeStation
  says: token for the archive
  pod: { volumes: [{ name: t, projected: { sources: [{ serviceAccountToken: { audience: postern-archive, path: t } }] } }] }
- { reason: InvalidFile, says: is not Base64, agent: { files: [{ path: a, content: "plain text!" }] } }
- { reason: InvalidFile, says: both configMap and key, agent: { files: [{ path: a, configMap: b }] } }
- reason: InvalidFile
  says: where the recipe clones a repo
  agent: { files: [{ path: a, content: "" }] }
  recipe: { resources: { repos: [{ name: inputs, url: acme/app, token_secret: T }] } }
