# Generated from the Java classes by `make golden`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: agents.agents.re-cinq.com
spec:
  group: agents.re-cinq.com
  names:
    kind: Agent
    plural: agents
    shortNames:
    - agt
    singular: agent
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      priority: 0
      type: string
    - jsonPath: .status.prUrl
      name: Pull request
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
        description: An Agent is one run of a recipe. If the recipe has delivery,
          the run ends in a pull request.
        properties:
          spec:
            description: What to run. Only cancel can be changed after the Agent is
              created. To change anything else, create a new Agent.
            properties:
              branch:
                description: The branch to push to. The default is agent/<name of
                  this Agent>.
                type: string
              cancel:
                description: Set this to true to stop the run. The Agent and its status
                  remain. Nothing is delivered unless the push has already begun.
                type: boolean
              continueBranch:
                description: If true, and branch already exists, the run starts from
                  the tip of that branch and adds its commits to it.
                type: boolean
              continues:
                description: The name of an earlier Agent of the same recipe. This
                  run takes over its repo, branch, targetRepo and parameters, and
                  is told the instructions and summaries so far.
                pattern: ^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$
                type: string
              files:
                description: Files for the agent. They are put under /workspace/inputs,
                  and named in the prompt.
                items:
                  properties:
                    configMap:
                      description: The name of a ConfigMap that holds the file. It
                        must have the label agents.re-cinq.com/input.
                      pattern: ^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$
                      type: string
                    content:
                      description: The file's content in Base64. Set either this,
                        or configMap and key.
                      type: string
                    key:
                      description: The file's key in that ConfigMap.
                      pattern: ^[-._a-zA-Z0-9]{1,253}$
                      type: string
                    path:
                      description: The file's path below /workspace/inputs.
                      type: string
                  required:
                  - path
                  type: object
                maxItems: 50
                type: array
              hold:
                description: If true, the work is checked and kept, and nothing is
                  pushed. An Agent that names this one in redeliver publishes it.
                type: boolean
              message:
                description: An instruction for this run. It is appended to the recipe's
                  prompt.
                type: string
              model:
                description: The model to use instead of the recipe's. The recipe's
                  allowedModels must permit it.
                type: string
              parameters:
                additionalProperties:
                  type: string
                description: 'Values for the {placeholders} in the recipe''s prompt
                  and pull request templates. The parameters git_credential and git_credential_url
                  are special: they configure a credential broker.'
                type: object
              redeliver:
                description: The name of an earlier Agent of the same recipe that
                  has kept work. This run checks and delivers that work, and calls
                  no model. The earlier Agent's repo, branch, targetRepo and parameters
                  are the defaults.
                pattern: ^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$
                type: string
              repo:
                description: The repository, as owner/name, to work on in place of
                  the recipe's first one. It must be on the same server, and the allow
                  list of the recipe's first repository must permit it. It fills the
                  placeholder {repo}.
                type: string
              stationRef:
                description: The name of the Station to run on. It can also name an
                  AgentDefinition that has no Station of its own, which then runs
                  on the shared Station in its stationRef, or else on the default
                  Station.
                pattern: ^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$
                type: string
              targetRepo:
                description: The repository, as owner/name, in which the pull request
                  is opened. The default is the repository that the run works on.
                  If the recipe's first repository has an allow list, that list must
                  permit it.
                type: string
              taskId:
                description: An identifier of your choice for the task. The agent
                  receives it in the environment variable TASK_ID.
                type: string
            required:
            - stationRef
            type: object
            x-kubernetes-validations:
            - message: spec is immutable, except for cancel. Create a new Agent instead.
              rule: 'self.stationRef == oldSelf.stationRef && (has(self.parameters)
                ? has(oldSelf.parameters) && self.parameters == oldSelf.parameters
                : !has(oldSelf.parameters)) && (has(self.taskId) ? has(oldSelf.taskId)
                && self.taskId == oldSelf.taskId : !has(oldSelf.taskId)) && (has(self.branch)
                ? has(oldSelf.branch) && self.branch == oldSelf.branch : !has(oldSelf.branch))
                && (has(self.targetRepo) ? has(oldSelf.targetRepo) && self.targetRepo
                == oldSelf.targetRepo : !has(oldSelf.targetRepo)) && (has(self.model)
                ? has(oldSelf.model) && self.model == oldSelf.model : !has(oldSelf.model))
                && (has(self.redeliver) ? has(oldSelf.redeliver) && self.redeliver
                == oldSelf.redeliver : !has(oldSelf.redeliver)) && (has(self.continueBranch)
                && self.continueBranch) == (has(oldSelf.continueBranch) && oldSelf.continueBranch)
                && (has(self.continues) ? has(oldSelf.continues) && self.continues
                == oldSelf.continues : !has(oldSelf.continues)) && (has(self.message)
                ? has(oldSelf.message) && self.message == oldSelf.message : !has(oldSelf.message))
                && (has(self.files) ? has(oldSelf.files) && self.files == oldSelf.files
                : !has(oldSelf.files)) && (has(self.repo) ? has(oldSelf.repo) && self.repo
                == oldSelf.repo : !has(oldSelf.repo)) && (has(self.hold) && self.hold)
                == (has(oldSelf.hold) && oldSelf.hold)'
            - message: cancel cannot be taken back
              rule: (has(self.cancel) && self.cancel) || !(has(oldSelf.cancel) &&
                oldSelf.cancel)
          status:
            default:
              observedGeneration: -1
            description: The state of the run. It does not change after the run has
              ended.
            properties:
              branch:
                description: The branch that the run pushes to. It is set once the
                  init container has checked the branch name or chosen another.
                type: string
              checks:
                description: The verifier's results for the last commit that it checked.
                items:
                  properties:
                    name:
                      description: The name of the check. It is setup if the recipe's
                        setup failed on the commit.
                      type: string
                    passed:
                      description: Whether the check exited with 0.
                      type: boolean
                    seconds:
                      description: How long the check ran.
                      type: integer
                  type: object
                type: array
              completedAt:
                description: The time at which the run ended.
                type: string
              conditions:
                description: The conditions Ready, Reconciling and Stalled. Their
                  reason and message say what the run is waiting for, or why it failed.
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
              delivery:
                description: The result of the delivery.
                properties:
                  additions:
                    description: The number of lines that the whole pull request adds.
                    type: integer
                  branch:
                    description: The branch that was pushed, or that held work is
                      meant for.
                    type: string
                  commit:
                    description: The commit that was pushed or held.
                    type: string
                  deletions:
                    description: The number of lines that the whole pull request deletes.
                    type: integer
                  files:
                    description: The number of files that the whole pull request changes.
                    type: integer
                  reason:
                    description: Why the delivery was skipped or failed. For an opened
                      pull request, this names any work that it lacks, and any label
                      or reviewer that could not be added.
                    type: string
                  status:
                    description: 'The outcome of the delivery: opened, held, skipped
                      or failed.'
                    type: string
                  uncommittedFiles:
                    description: The number of files that the agent changed but did
                      not commit.
                    type: integer
                  undelivered:
                    description: The work that was not delivered. It is absent if
                      there was none.
                    properties:
                      archived:
                        description: If true, the work is in the archive and not in
                          a Secret, usually because of its size.
                        type: boolean
                      commit:
                        description: The last commit of the kept work.
                        type: string
                      kept:
                        description: Whether the work was kept. Another Agent can
                          deliver kept work by naming this one in spec.redeliver.
                        type: boolean
                      others:
                        description: Work that was not meant for the pull request,
                          such as another branch, a stash or changes in a submodule.
                        items:
                          properties:
                            commit:
                              description: The last commit of this work in the kept
                                bundle. It is absent if this work could not be kept.
                              type: string
                            name:
                              description: Where the agent left this work, such as
                                the name of a branch.
                              type: string
                          type: object
                        type: array
                      reason:
                        description: What was left out of the kept work or replaced
                          with REDACTED in it, or why the work was not kept.
                        type: string
                      recipe:
                        description: The name of the recipe that produced the work.
                        type: string
                      secret:
                        description: The name of the Secret that holds the kept work.
                          The Secret is deleted together with this Agent.
                        type: string
                      start:
                        description: The commit that the agent started from.
                        type: string
                      withoutEdits:
                        description: The agent's own last commit. It is set when Postern
                          added a commit on top, with the changes that the agent left
                          uncommitted.
                        type: string
                    type: object
                type: object
              destination:
                description: Where the pull request will be opened. It is set while
                  the run is in progress, so that the operator can find the pull request
                  if the pod is lost.
                properties:
                  base:
                    description: The branch that the pull request goes into, or HEAD
                      for the default branch.
                    type: string
                  branch:
                    description: The branch that is pushed.
                    type: string
                  repository:
                    description: The repository in which the pull request is opened.
                    properties:
                      apiUrl:
                        description: The URL of the forge's API.
                        type: string
                      appId:
                        description: The ID of the GitHub App, if one is used.
                        type: string
                      name:
                        description: The repository, as owner/name.
                        type: string
                      secretKey:
                        description: The key of agent-secrets that holds the token
                          or the GitHub App's private key. It is absent if a broker
                          is used.
                        type: string
                    type: object
                  source:
                    description: The repository, as owner/name, that the branch is
                      pushed to.
                    type: string
                type: object
              exitCode:
                description: The agent's exit code, or 124 if it reached the deadline.
                  It is never 0 for a failed run.
                type: integer
              failureReason:
                description: An explanation of why the run failed.
                type: string
              inherited:
                description: What the run has taken over from the Agent in spec.continues.
                  It is stored here so that the earlier Agent can be deleted.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: The annotations that name the issue or the pull request
                      of the earlier run.
                    type: object
                  branch:
                    description: The earlier run's branch.
                    type: string
                  parameters:
                    additionalProperties:
                      type: string
                    description: The earlier run's parameters, without those of a
                      credential broker.
                    type: object
                  repo:
                    description: The earlier run's repo.
                    type: string
                  repositoryId:
                    description: The forge's id of the earlier run's repository.
                    type: string
                  targetRepo:
                    description: The earlier run's targetRepo.
                    type: string
                  turns:
                    description: The instructions and summaries of all earlier runs,
                      oldest first.
                    items:
                      properties:
                        kind:
                          description: 'Who said it: Instruction is from a person,
                            Withdrawn is an instruction whose run was stopped, Feedback
                            is from a review or a check, Summary, Reply and Question
                            are from an agent, and Outcome is from Postern.'
                          enum:
                          - Feedback
                          - Instruction
                          - Outcome
                          - Question
                          - Reply
                          - Summary
                          - Withdrawn
                          type: string
                        text:
                          description: What was said. A long text is shortened.
                          type: string
                      type: object
                    type: array
                type: object
              jobName:
                description: The name of the run's Job.
                type: string
              network:
                description: The hosts that the agent reached or was refused, as the
                  gateway's proxy counted them.
                properties:
                  reached:
                    description: The hosts that the agent reached.
                    items:
                      properties:
                        count:
                          description: The number of connections.
                          type: integer
                        host:
                          description: The host, written as an entry of network.allow.
                          type: string
                      type: object
                    type: array
                  refused:
                    description: The hosts that the agent tried to reach, but that
                      the recipe does not allow.
                    items:
                      properties:
                        count:
                          description: The number of connections.
                          type: integer
                        host:
                          description: The host, written as an entry of network.allow.
                          type: string
                      type: object
                    type: array
                  unlisted:
                    description: The number of connections to further hosts, for which
                      the lists had no room.
                    type: integer
                type: object
              observedGeneration:
                description: The metadata.generation that this status describes.
                type: integer
              output:
                description: The last lines of the agent's log. If another container
                  failed, the last lines of its log are included too.
                type: string
              phase:
                description: The phase is Pending until the Job exists, and while
                  a quota or a job queue holds it back. It is then Running, and finally
                  Succeeded or Failed.
                enum:
                - Failed
                - Pending
                - Running
                - Succeeded
                type: string
              podName:
                description: The name of the run's pod. No second pod is ever scheduled
                  for this Agent.
                type: string
              prUrl:
                description: The URL of the pull request.
                type: string
              rateLimit:
                description: The run's share of GitHub's rate limits. It is stored
                  here so that a restarted operator still counts it.
                properties:
                  credential:
                    description: An identifier that all runs with the same credential
                      have in common.
                    type: string
                  writes:
                    description: How many requests that create content the run is
                      expected to make.
                    type: integer
                required:
                - credential
                type: object
              recipe:
                description: The name of the recipe that the run uses.
                type: string
              report:
                description: The agent's final report. The agent wrote it, and nothing
                  has verified it.
                properties:
                  answers:
                    additionalProperties:
                      type: string
                    description: The agent's answer to each review thread, by the
                      thread's number in the prompt.
                    type: object
                  question:
                    description: What the agent needs from a person, if it is blocked.
                    type: string
                  reply:
                    description: The agent's reply to the instruction that it was
                      given.
                    type: string
                  summary:
                    description: What the agent says that it did.
                    type: string
                type: object
              repositoryId:
                description: The id that the forge gave to the repository of the pull
                  request. A repository that is created later under the same name
                  has a different id.
                type: string
              rounds:
                description: The number of times that the agent submitted its work.
                type: integer
              startedAt:
                description: The time at which the Job was created.
                type: string
              station:
                description: The name of the Station that the run uses. For the default
                  Station, this is the recipe's name.
                type: string
              usage:
                description: The run's token usage, as the model's provider reported
                  it to the gateway.
                properties:
                  cacheWriteTokens:
                    description: The part of inputTokens that was written to the provider's
                      cache.
                    type: integer
                  cachedTokens:
                    description: The number of tokens read from the provider's cache.
                    type: integer
                  costUsd:
                    description: The cost of these tokens in US dollars, at the chart's
                      prices.
                    type: number
                  estimatedTokens:
                    description: The gateway's estimate of the tokens used by calls
                      for which the provider reported no count.
                    type: integer
                  inputTokens:
                    description: The number of tokens sent to the model, excluding
                      those read from the provider's cache.
                    type: integer
                  outputTokens:
                    description: The number of tokens that the model generated, including
                      its reasoning.
                    type: integer
                  unpricedModels:
                    description: The models that have no price in the chart. They
                      were counted at their provider's highest price, so costUsd may
                      be too high.
                    items:
                      type: string
                    type: array
                type: object
              usageIncomplete:
                description: If true, the gateway's final count was lost, so the run
                  may have cost more than usage says.
                type: boolean
            type: object
        type: object
        x-kubernetes-validations:
        - message: spec is required
          rule: has(self.spec)
    served: true
    storage: true
    subresources:
      status: {}
