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
      name: Message
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: 'An AgentDefinition is a recipe. It describes a task: the prompt,
          the model, the repositories and the pull request to open.'
        properties:
          spec:
            description: The recipe. Changing it does not affect runs that have already
              started.
            properties:
              allowedModels:
                description: Globs, such as claude-*, for the models that an Agent
                  may choose instead of the recipe's own. If the list is empty, an
                  Agent may choose any model that goes through the gateway.
                items:
                  type: string
                maxItems: 100
                type: array
              allowed_tools:
                description: The tools that the agent may use in the mode auto. Use
                  Claude Code's tool names, such as Read, for every agent CLI. Claude
                  Code also accepts rules such as Bash(git *).
                items:
                  type: string
                type: array
              budget:
                description: Limits on what one run may spend.
                properties:
                  maxCostUsd:
                    description: The maximum cost of a run's model calls in US dollars,
                      at the chart's prices. The default is the chart's run.budget.maxCostUsd.
                    maximum: 1.0E9
                    minimum: 0.01
                    type: number
                  maxTokens:
                    description: The maximum number of input, output and cached tokens
                      together. The run fails once the provider has counted more.
                    maximum: 1.0E15
                    minimum: 1.0
                    type: integer
                type: object
              delivery:
                description: If set, the agent's commits in the first repository are
                  delivered as a pull request, and the agent receives no git credential.
                properties:
                  author:
                    description: The name and email address on the commits.
                    properties:
                      email:
                        description: The email address of the author and committer.
                        pattern: ^[^<>\x00-\x1f]{1,200}$
                        type: string
                      name:
                        description: The name of the author and committer.
                        pattern: ^[^<>\x00-\x1f]{1,200}$
                        type: string
                    required:
                    - email
                    - name
                    type: object
                  commitChanges:
                    description: If true, Postern commits the changes that the agent
                      left uncommitted. The default is false.
                    type: boolean
                  commitMessage:
                    description: The message of the commits that Postern makes from
                      the agent's uncommitted changes. It takes the same placeholders
                      as bodyTemplate. The default is the agent's title.
                    minLength: 1
                    type: string
                  policy:
                    description: Additional rules that the commits must pass. The
                      built-in rules refuse changes to CI definitions and agent configuration,
                      and refuse credentials, submodules and Git LFS files.
                    properties:
                      allowPaths:
                        description: Paths that are exempt from denyPaths and from
                          the built-in rules. The run's own secrets and denyPatterns
                          are still refused in these paths.
                        items:
                          type: string
                        type: array
                      denyPaths:
                        description: Paths that no commit may change. They use gitignore
                          syntax, and matching ignores letter case.
                        items:
                          type: string
                        type: array
                      denyPatterns:
                        description: Regular expressions, in RE2 syntax, that no added
                          or deleted line may match.
                        items:
                          type: string
                        type: array
                      maxFiles:
                        description: The maximum number of files that the whole pull
                          request may change.
                        maximum: 1.0E9
                        minimum: 1.0
                        type: integer
                      maxLines:
                        description: The maximum number of lines, added plus deleted,
                          that the whole pull request may change.
                        maximum: 1.0E9
                        minimum: 1.0
                        type: integer
                    type: object
                  pullRequest:
                    description: The settings of the pull request to open.
                    properties:
                      apiUrl:
                        description: The URL of the forge's API. The default is https://api.github.com.
                          The URL ends in /api/v3 for GitHub Enterprise, and in /api/v1
                          for Gitea and Forgejo.
                        type: string
                      base:
                        description: The branch that the pull request goes into. HEAD
                          means the default branch of the repository that gets the
                          pull request.
                        type: string
                      bodyTemplate:
                        description: The description of the pull request, in Markdown.
                          It takes the same placeholders as titleTemplate, and the
                          first {summary} is replaced by the agent's summary. The
                          default is the summary alone. Postern always appends its
                          own report.
                        type: string
                      draft:
                        description: 'If true, the pull request is opened as a draft.
                          On Gitea, this adds the prefix WIP: to the title. The default
                          is false.'
                        type: boolean
                      labels:
                        description: Labels to add to a new pull request. Labels that
                          do not exist are created.
                        items:
                          type: string
                        type: array
                      languages:
                        description: The languages in which the agent writes its summary,
                          such as English and German.
                        items:
                          type: string
                        type: array
                      reviewers:
                        description: The reviewers to request on a new pull request.
                          Write a user by name, and a team as org/team.
                        items:
                          type: string
                        type: array
                      titleTemplate:
                        description: The title of the pull request. The Agent must
                          have a parameter for each {placeholder} in it, except that
                          {title} is the agent's own title if there is no such parameter.
                          The title is truncated to 250 characters.
                        minLength: 1
                        type: string
                    required:
                    - base
                    - titleTemplate
                    type: object
                  signOff:
                    description: If true, every commit that is pushed has the configured
                      author and a Signed-off-by line. The default is false.
                    type: boolean
                  signWithApp:
                    description: If true, GitHub signs every commit as the first repository's
                      github_app. It cannot be combined with author or signingKey.
                      The default is false.
                    type: boolean
                  signingKey:
                    description: The key of the Secret agent-secrets that holds an
                      OpenSSH private key, of the type Ed25519 or RSA and without
                      a passphrase. The courier signs every commit with it.
                    pattern: ^[-._a-zA-Z0-9]{1,253}$
                    type: string
                  timeoutMinutes:
                    default: 10
                    description: The time allowed for the delivery, including its
                      retries. It is in addition to the agent's deadline.
                    maximum: 1440.0
                    minimum: 1.0
                    type: integer
                required:
                - pullRequest
                type: object
              description:
                description: A description of what the recipe is for.
                type: string
              disallowed_tools:
                description: The tools and permission rules that are denied in both
                  modes.
                items:
                  type: string
                type: array
              execution:
                description: Only interactive, the default, is supported. An Agent
                  of a batch or realtime recipe is rejected.
                enum:
                - batch
                - interactive
                - realtime
                type: string
              maxRounds:
                description: The maximum number of times that the agent may submit
                  its work. After a failed check, or a refusal that it can fix, it
                  is told why and gets another round. The default is 3, or 1 for exec.
                  This requires delivery.
                maximum: 20.0
                minimum: 1.0
                type: integer
              max_turns:
                description: The maximum number of model turns. The run fails if the
                  model needs more.
                maximum: 1000000.0
                minimum: 1.0
                type: integer
              model:
                description: 'The model to use. It also selects the agent CLI: Codex
                  for gpt-…, Gemini CLI for gemini-…, opencode for opencode/<provider>/<model>,
                  and otherwise Claude Code. The default is sonnet. The special value
                  exec runs tool_config.command instead of an agent CLI.'
                type: string
              network:
                description: What the agent can reach outside its pod. By default,
                  that is nothing but its model and its MCP servers.
                properties:
                  allow:
                    description: The hosts that setup, the agent and the checks may
                      reach through the gateway's proxy. An entry is a name, which
                      means port 443, or name:port, *.domain, address:port, group:NAME
                      for a list in the chart's run.network.groups, or * for all public
                      HTTPS servers. The default is the chart's run.network.allow.
                    items:
                      type: string
                    maxItems: 200
                    type: array
                  unrestricted:
                    description: If true, Postern does not confine the agent, and
                      only the NetworkPolicy applies. The default is the chart's run.network.unrestricted.
                    type: boolean
                type: object
              output:
                description: Where the run's events are sent, and the schema that
                  its result must match.
                properties:
                  format:
                    description: 'How much of the agent CLI''s output goes to the
                      log and the sinks: every event (stream-json, the default), one
                      result object (json), or only the final message (text).'
                    enum:
                    - json
                    - stream-json
                    - text
                    type: string
                  schema:
                    description: A JSON Schema for the agent's result, written as
                      an object or as a JSON string. The run fails if the result does
                      not match it.
                    x-kubernetes-preserve-unknown-fields: true
                  select:
                    description: Filters for the agent CLI's output. If any are set,
                      the sinks receive only the lines that match at least one. Postern's
                      own events are always sent.
                    items:
                      properties:
                        contains:
                          description: Matches lines that contain this text.
                          type: string
                        event:
                          description: Matches events of this kind.
                          enum:
                          - message
                          - result
                          - tool_call
                          - tool_result
                          - usage
                          type: string
                        role:
                          description: 'Matches messages from this role: assistant
                            or user.'
                          type: string
                        tool:
                          description: Matches calls to this tool and their results.
                            Use the agent CLI's own name for the tool.
                          type: string
                      type: object
                    maxItems: 64
                    type: array
                  sinks:
                    description: Destinations that receive a copy of the events of
                      the init container, the supervisor and the courier, in addition
                      to the pod's log.
                    items:
                      properties:
                        headers_secret:
                          description: 'For http, the key of agent-secrets that holds
                            HTTP headers, one Name: value to a line. The agent never
                            receives them.'
                          pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                          type: string
                        path:
                          description: For file, the path to append to. It must be
                            in /workspace, /tmp, the agent's home or a volume that
                            the Station mounts, and outside every repository. A relative
                            path starts at /workspace.
                          type: string
                        type:
                          description: An http sink posts each event to a URL, and
                            a file sink appends it to a file. A stdout sink applies
                            select to the agent's log too.
                          enum:
                          - file
                          - http
                          - stdout
                          type: string
                        url:
                          description: For http, the URL to post to.
                          type: string
                      required:
                      - type
                      type: object
                    maxItems: 8
                    type: array
                  watch:
                    description: Files in the workspace whose content is sent as an
                      event after the agent has ended.
                    items:
                      properties:
                        event:
                          description: The name of the event that carries the file's
                            content.
                          maxLength: 200
                          minLength: 1
                          type: string
                        path:
                          description: The path of the file, which must be inside
                            /workspace. A relative path starts there.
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
                description: Which tools the agent may use. The default, auto, allows
                  the tools in allowed_tools; without that list, it allows reading,
                  editing and the shell. The mode bypass allows every tool that is
                  not in disallowed_tools.
                enum:
                - auto
                - bypass
                type: string
              prompt:
                description: The task for the agent. Each {name} is replaced by the
                  Agent's parameter of that name, and stays as typed if there is none.
                  Placeholders inside a parameter's value are not replaced. The result
                  may be at most 512 KiB.
                minLength: 1
                type: string
              resources:
                description: The repositories, environment variables, secrets and
                  MCP servers that the agent receives.
                properties:
                  env:
                    description: Environment variables for the agent.
                    items:
                      properties:
                        name:
                          description: The name of the environment variable.
                          pattern: ^[-._a-zA-Z][-._a-zA-Z0-9]*$
                          type: string
                        value:
                          description: The value. It is used exactly as typed, and
                            nothing in it is expanded.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  mcp_servers:
                    description: MCP servers for the agent CLI. The agent can read
                      the env of a stdio server. The headers of an http or sse server
                      stay in the gateway.
                    items:
                      properties:
                        args:
                          description: For stdio, the arguments of the program.
                          items:
                            type: string
                          type: array
                        command:
                          description: For stdio, the program to run. It must be in
                            the Station's image.
                          type: string
                        env:
                          description: For stdio, keys of agent-secrets to pass to
                            the program as environment variables.
                          items:
                            properties:
                              name:
                                description: The name of the environment variable.
                                pattern: ^[-._a-zA-Z][-._a-zA-Z0-9]*$
                                type: string
                              ref:
                                description: The key of agent-secrets that holds the
                                  value. If the value is a single line, its trailing
                                  newline is removed.
                                pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                                type: string
                            required:
                            - name
                            - ref
                            type: object
                          type: array
                        headers:
                          description: For http and sse, keys of agent-secrets to
                            send as HTTP headers.
                          items:
                            properties:
                              name:
                                description: The name of the header.
                                pattern: ^[-_.a-zA-Z0-9]+$
                                type: string
                              ref:
                                description: The key of agent-secrets that holds the
                                  header's value.
                                pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                                type: string
                            required:
                            - name
                            - ref
                            type: object
                          type: array
                        headers_secret:
                          description: For http and sse, the key of agent-secrets
                            that holds the value of the Authorization header.
                          pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                          type: string
                        name:
                          description: The name of the server. In allowed_tools and
                            disallowed_tools, refer to the server as mcp__<name>.
                          pattern: ^[a-zA-Z0-9][-_a-zA-Z0-9]{0,63}$
                          type: string
                        transport:
                          description: How the agent CLI connects to the server. The
                            default is stdio if command is set, and http if url is
                            set.
                          enum:
                          - http
                          - sse
                          - stdio
                          type: string
                        url:
                          description: For http and sse, the URL of the server.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  repos:
                    description: The repositories to clone. The agent starts in the
                      first one, and only that one is delivered.
                    items:
                      properties:
                        allow:
                          description: Globs, such as acme/*, for the other repositories
                            on the same server that an Agent's repo and targetRepo
                            may name. Only the first repository can have it.
                          items:
                            type: string
                          maxItems: 1000
                          type: array
                        depth:
                          description: Makes a shallow clone with this many commits,
                            and only of the branches that the run needs.
                          maximum: 1.0E9
                          minimum: 1.0
                          type: integer
                        github_app:
                          description: A GitHub App that issues short-lived tokens
                            for this repository. It takes precedence over token_secret.
                          properties:
                            id:
                              anyOf:
                              - type: integer
                              - type: string
                              description: The App's ID or client ID.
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
                          description: The name of the repository. It is cloned into
                            /workspace/<name>, unless path is set.
                          pattern: ^[-._a-zA-Z0-9]+$
                          type: string
                        path:
                          description: The directory to clone into. It must be inside
                            /workspace.
                          type: string
                        ref:
                          description: The branch, tag or commit to check out. For
                            the repository that is delivered, the default is the pull
                            request's base. For any other, it is the default branch.
                          type: string
                        submodules:
                          description: If true, submodules are checked out too. A
                            private submodule must also be listed in repos, so that
                            it has a credential.
                          type: boolean
                        token_secret:
                          description: The key of agent-secrets that holds the git
                            token.
                          pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                          type: string
                        url:
                          description: The http or https URL of the repository, without
                            credentials. The short form owner/name refers to github.com.
                          type: string
                      required:
                      - name
                      - url
                      type: object
                    type: array
                  secrets:
                    description: Keys of agent-secrets to pass to the agent as environment
                      variables. A model's API key goes to the gateway instead.
                    items:
                      properties:
                        name:
                          description: The name of the environment variable.
                          pattern: ^[-._a-zA-Z][-._a-zA-Z0-9]*$
                          type: string
                        ref:
                          description: The key of agent-secrets that holds the value.
                            If the value is a single line, its trailing newline is
                            removed.
                          pattern: ^[-_a-zA-Z0-9][-._a-zA-Z0-9]{0,252}$
                          type: string
                      required:
                      - name
                      - ref
                      type: object
                    type: array
                type: object
              setup:
                description: Shell commands that prepare the first repository, such
                  as npm ci. They run before the agent starts, and in the verifier
                  before the checks. If one fails, the run ends before the model is
                  called.
                items:
                  type: string
                maxItems: 50
                type: array
              shell:
                description: If false, the agent has no shell. It can only read and
                  edit files in the first repository, and Postern commits its changes,
                  as with delivery.commitChanges. This requires Claude Code. The default
                  is true.
                type: boolean
              skills:
                description: Folders of skills that the model gets, in addition to
                  the first repository's own.
                items:
                  properties:
                    configMap:
                      description: The name of a ConfigMap that has the skills, in
                        place of repo and path.
                      pattern: ^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$
                      type: string
                    path:
                      description: The folder in that repository. It holds either
                        one skill, or a folder for each skill. The default is the
                        repository's root.
                      type: string
                    repo:
                      description: The name of the entry of resources.repos that has
                        the skills.
                      type: string
                  type: object
                maxItems: 20
                type: array
              stationRef:
                description: The name of a shared Station to run on, in place of the
                  default Station. The recipes list of that Station must permit this
                  recipe.
                pattern: ^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$
                type: string
              tool_config:
                description: The settings that apply when model is exec.
                properties:
                  command:
                    description: The program to run and its arguments. The prompt
                      is appended as the last argument. The exit code decides whether
                      the run succeeds.
                    items:
                      type: string
                    type: array
                type: object
              verify:
                description: Checks that must pass on the commit to deliver. They
                  run in a container that the agent cannot write to. This requires
                  delivery.
                properties:
                  checks:
                    description: The checks, which run in this order. Each must exit
                      with 0.
                    items:
                      properties:
                        name:
                          description: The name under which the status and the pull
                            request show the result.
                          pattern: ^[A-Za-z0-9][A-Za-z0-9 ._:/-]{0,62}$
                          type: string
                        run:
                          description: The shell command. It runs in a fresh checkout
                            of the commit to deliver, after setup.
                          minLength: 1
                          type: string
                        timeoutMinutes:
                          default: 15
                          description: The check fails if it runs for longer than
                            this.
                          maximum: 1440.0
                          minimum: 1.0
                          type: integer
                      required:
                      - name
                      - run
                      type: object
                    maxItems: 20
                    minItems: 1
                    type: array
                  onFailure:
                    description: What happens if a check still fails after the last
                      round. The default, Keep, fails the run and keeps the work.
                      Draft opens a draft pull request that shows the failure.
                    enum:
                    - Draft
                    - Keep
                    type: string
                  resources:
                    description: The verifier's requests and limits. By default, it
                      has the agent's limits for CPU, memory and disk, small requests,
                      and no GPU.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          x-kubernetes-int-or-string: true
                        description: The most that the verifier may use, as in a container.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          x-kubernetes-int-or-string: true
                        description: The resources that are reserved for the verifier,
                          as in a container.
                        type: object
                    type: object
                required:
                - checks
                type: object
            required:
            - prompt
            type: object
          status:
            default:
              observedGeneration: -1
            description: Whether this object is valid, so that an Agent could run
              with it.
            properties:
              conditions:
                description: The conditions Ready, Reconciling and Stalled. If the
                  object is not ready, their message says why an Agent would be rejected.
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
                description: The metadata.generation that this status describes.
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
