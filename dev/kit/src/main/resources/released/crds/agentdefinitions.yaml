# Generated from the Java classes by `make golden`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: agentdefinitions.agents.re-cinq.com
spec:
  group: agents.re-cinq.com
  names:
    kind: AgentDefinition
    plural: agentdefinitions
    shortNames:
    - agentdef
    - ad
    singular: agentdefinition
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.model
      name: Model
      priority: 0
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      priority: 0
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: 'A recipe: the prompt, model, repositories and delivery that
          its Agents share.'
        properties:
          spec:
            description: The recipe. A run that has started keeps the recipe that
              it started with.
            properties:
              allowed_tools:
                description: The only tools in mode auto, by Claude Code's names for
                  every CLI, such as Read. Claude Code also takes rules such as Bash(git
                  *).
                items:
                  type: string
                type: array
              budget:
                description: What a run may spend.
                properties:
                  maxTokens:
                    description: 'The run fails once the provider has counted more
                      than this: input, output and cached tokens together.'
                    maximum: 1.0E15
                    minimum: 1.0
                    type: integer
                type: object
              delivery:
                description: Turns the commits in the first repo into a pull request,
                  and keeps every git credential from the agent.
                properties:
                  author:
                    description: The identity on the commits.
                    properties:
                      email:
                        description: Their email address.
                        pattern: ^[^<>\x00-\x1f]{1,200}$
                        type: string
                      name:
                        description: The author's and committer's name.
                        pattern: ^[^<>\x00-\x1f]{1,200}$
                        type: string
                    required:
                    - email
                    - name
                    type: object
                  commitChanges:
                    description: Commits what the agent left uncommitted. The default
                      is false.
                    type: boolean
                  policy:
                    description: Rules on top of the built-in ones, which refuse CI
                      definitions, agent configuration, credentials, submodules and
                      LFS.
                    properties:
                      allowPaths:
                        description: Exceptions to denyPaths and the built-in rules.
                          The run's own secrets and denyPatterns are refused even
                          there.
                        items:
                          type: string
                        type: array
                      denyPaths:
                        description: Paths that no commit may touch, in gitignore
                          syntax and any letter case.
                        items:
                          type: string
                        type: array
                      denyPatterns:
                        description: RE2 expressions that no added or deleted line
                          may match.
                        items:
                          type: string
                        type: array
                      maxFiles:
                        description: The most files that the whole pull request may
                          change.
                        maximum: 1.0E9
                        minimum: 1.0
                        type: integer
                      maxLines:
                        description: The most lines, added plus deleted, that the
                          whole pull request may change.
                        maximum: 1.0E9
                        minimum: 1.0
                        type: integer
                    type: object
                  pullRequest:
                    description: The pull request to open.
                    properties:
                      apiUrl:
                        description: 'The forge''s API: https://api.github.com (the
                          default), …/api/v3 for GitHub Enterprise, or …/api/v1 for
                          Gitea and Forgejo.'
                        type: string
                      base:
                        description: The branch that the pull request goes into.
                        type: string
                      bodyTemplate:
                        description: Markdown with {placeholders}; the first {summary}
                          is the agent's summary, which is the default. The commits,
                          the size and the run's name always follow.
                        type: string
                      draft:
                        description: Opens it as a draft; on Gitea, that is the title
                          prefix WIP:. The default is false.
                        type: boolean
                      labels:
                        description: Labels for a new pull request. Missing ones are
                          created.
                        items:
                          type: string
                        type: array
                      languages:
                        description: The agent writes its summary in each of these
                          languages, such as English and German.
                        items:
                          type: string
                        type: array
                      reviewers:
                        description: Users, or teams as org/team, who are asked to
                          review a new pull request.
                        items:
                          type: string
                        type: array
                      titleTemplate:
                        description: The title, with {placeholders} as in the prompt.
                          It is cut at 250 characters.
                        minLength: 1
                        type: string
                    required:
                    - base
                    - titleTemplate
                    type: object
                  timeoutMinutes:
                    default: 10
                    description: The time for delivery, with all its retries, beyond
                      the agent's deadline.
                    maximum: 1440.0
                    minimum: 1.0
                    type: integer
                required:
                - pullRequest
                type: object
              description:
                description: What the recipe is for.
                type: string
              disallowed_tools:
                description: Permission rules that are denied in both modes.
                items:
                  type: string
                type: array
              execution:
                description: interactive (the default). An Agent of a batch or realtime
                  recipe fails before its Job.
                enum:
                - batch
                - interactive
                - realtime
                type: string
              max_turns:
                description: The run fails when the model needs more turns than this.
                maximum: 1000000.0
                minimum: 1.0
                type: integer
              model:
                description: 'The model, which also picks the CLI: Claude Code (the
                  default is claude-sonnet-4-6), Codex for gpt-…, Gemini CLI for gemini-…,
                  or opencode for opencode/<provider>/<model>. exec runs tool_config.command.'
                type: string
              output:
                description: Where the run's events go, and what its result must be.
                properties:
                  format:
                    description: 'What the log and the sinks get of the CLI''s output:
                      every event (stream-json, the default), one result object (json),
                      or the closing words (text).'
                    enum:
                    - json
                    - stream-json
                    - text
                    type: string
                  schema:
                    description: A JSON Schema, as an object or as a string of JSON.
                      The run fails if its result does not meet it.
                    x-kubernetes-preserve-unknown-fields: true
                  select:
                    description: If set, the sinks get only those lines of the CLI
                      that match an entry. Postern's own events always pass.
                    items:
                      properties:
                        contains:
                          description: Text that the line must hold.
                          type: string
                        event:
                          description: The kind of event.
                          enum:
                          - message
                          - result
                          - tool_call
                          - tool_result
                          - usage
                          type: string
                        role:
                          description: 'Who speaks: assistant or user.'
                          type: string
                        tool:
                          description: The tool that is called or that answers, by
                            the CLI's own name for it.
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                  sinks:
                    description: Where the events of init, the supervisor and the
                      courier go besides the pod's log.
                    items:
                      properties:
                        headers_secret:
                          description: 'For http: the key of agent-secrets that holds
                            lines of Name: value. The agent never gets it.'
                          pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                          type: string
                        path:
                          description: 'For file: a path in /workspace, /tmp, the
                            agent''s home or a volume that the Station mounts, outside
                            any repo. A relative one starts at /workspace.'
                          type: string
                        type:
                          description: http posts each event, and file appends it.
                            stdout applies select to the agent's log too.
                          enum:
                          - file
                          - http
                          - stdout
                          type: string
                        url:
                          description: 'For http: the address.'
                          type: string
                      required:
                      - type
                      type: object
                    maxItems: 8
                    type: array
                  watch:
                    description: Files of the workspace that are raised as events
                      when the agent has ended.
                    items:
                      properties:
                        event:
                          description: The name that the event carries.
                          maxLength: 200
                          minLength: 1
                          type: string
                        path:
                          description: The file, inside /workspace. A relative path
                            starts there.
                          maxLength: 1000
                          minLength: 1
                          type: string
                      required:
                      - event
                      - path
                      type: object
                    maxItems: 16
                    type: array
                type: object
              permission_mode:
                description: auto (the default) allows allowed_tools, or without that
                  list reading, editing and the shell. bypass allows every tool that
                  is not denied.
                enum:
                - auto
                - bypass
                type: string
              prompt:
                description: The task. Each {name} is filled from the Agent's parameters
                  in one pass; an unknown name stays as typed. At most 512 KiB when
                  filled.
                minLength: 1
                type: string
              resources:
                description: What the agent is given.
                properties:
                  env:
                    description: Variables of the agent process.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          pattern: ^[-._a-zA-Z][-._a-zA-Z0-9]*$
                          type: string
                        value:
                          description: 'Its value, as typed: nothing in it is expanded.'
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  mcp_servers:
                    description: MCP servers for the agent's CLI. The agent can read
                      the secrets that they are given.
                    items:
                      properties:
                        args:
                          description: 'For stdio: its arguments.'
                          items:
                            type: string
                          type: array
                        command:
                          description: 'For stdio: a program of the Station''s image.'
                          type: string
                        env:
                          description: 'For stdio: keys of agent-secrets, as its variables.'
                          items:
                            properties:
                              name:
                                description: The variable's name.
                                pattern: ^[-._a-zA-Z][-._a-zA-Z0-9]*$
                                type: string
                              ref:
                                description: The key of agent-secrets. A value of
                                  one line loses its final newline.
                                pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                                type: string
                            required:
                            - name
                            - ref
                            type: object
                          type: array
                        headers:
                          description: 'For http and sse: keys of agent-secrets, as
                            headers.'
                          items:
                            properties:
                              name:
                                description: The header's name.
                                pattern: ^[-_.a-zA-Z0-9]+$
                                type: string
                              ref:
                                description: The key of agent-secrets that holds its
                                  value.
                                pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                                type: string
                            required:
                            - name
                            - ref
                            type: object
                          type: array
                        headers_secret:
                          description: 'For http and sse: the key of agent-secrets
                            that holds the value of Authorization.'
                          pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                          type: string
                        name:
                          description: Tool lists name the server as mcp__<name>.
                          pattern: ^[a-zA-Z0-9][-_a-zA-Z0-9]{0,63}$
                          type: string
                        transport:
                          description: The default is stdio with a command, and http
                            with a url.
                          enum:
                          - http
                          - sse
                          - stdio
                          type: string
                        url:
                          description: 'For http and sse: the address.'
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  repos:
                    description: Repositories to clone. The agent starts in the first,
                      which is the one that is delivered.
                    items:
                      properties:
                        depth:
                          description: Clones only this many commits, and only of
                            the branches that the run needs.
                          maximum: 1.0E9
                          minimum: 1.0
                          type: integer
                        github_app:
                          description: A GitHub App, which mints short-lived tokens
                            for this repository. It takes precedence over token_secret.
                          properties:
                            id:
                              anyOf:
                              - type: integer
                              - type: string
                              description: The App's id or client id.
                              x-kubernetes-int-or-string: true
                            key_secret:
                              description: The key of agent-secrets that holds the
                                App's private key.
                              pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                              type: string
                          required:
                          - id
                          - key_secret
                          type: object
                        name:
                          description: The clone is /workspace/<name>, unless path
                            is set.
                          pattern: ^[-._a-zA-Z0-9]+$
                          type: string
                        path:
                          description: Where to clone, inside /workspace.
                          type: string
                        ref:
                          description: A branch, tag or commit. The default is the
                            pull request's base for the delivered repo, and otherwise
                            the default branch.
                          type: string
                        submodules:
                          description: Also checks out submodules. A private one must
                            be among the repos too, to have a credential.
                          type: boolean
                        token_secret:
                          description: The key of agent-secrets that holds the git
                            token.
                          pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                          type: string
                        url:
                          description: An http or https URL without credentials. A
                            bare owner/name means github.com.
                          type: string
                      required:
                      - name
                      - url
                      type: object
                    type: array
                  secrets:
                    description: Keys of agent-secrets, as variables of the agent
                      process. A model's key goes to the gateway instead.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          pattern: ^[-._a-zA-Z][-._a-zA-Z0-9]*$
                          type: string
                        ref:
                          description: The key of agent-secrets. A value of one line
                            loses its final newline.
                          pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                          type: string
                      required:
                      - name
                      - ref
                      type: object
                    type: array
                type: object
              shell:
                description: False leaves the agent only file tools, inside the first
                  repo, and implies delivery.commitChanges. It needs Claude Code.
                  The default is true.
                type: boolean
              tool_config:
                description: Settings of the model exec.
                properties:
                  command:
                    description: The argv. The prompt is appended as the last argument,
                      and the exit code is the result.
                    items:
                      type: string
                    type: array
                type: object
            required:
            - prompt
            type: object
          status:
            default:
              observedGeneration: -1
            description: Whether an Agent could run with this.
            properties:
              conditions:
                description: Ready, Reconciling and Stalled. Their message says what
                  an Agent would be refused for.
                items:
                  properties:
                    lastTransitionTime:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  type: object
                type: array
              observedGeneration:
                description: The generation that this status describes.
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: spec is required
          rule: has(self.spec)
    served: true
    storage: true
    subresources:
      status: {}
