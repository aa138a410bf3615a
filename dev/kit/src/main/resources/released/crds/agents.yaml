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
      name: Reason
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: One run of a recipe. It ends in a pull request if the recipe
          has delivery.
        properties:
          spec:
            description: 'What to run. Nothing but cancel can be changed: create another
              Agent instead.'
            properties:
              branch:
                description: The branch to push. The default is agent/<Agent name>.
                type: string
              cancel:
                description: Stops the run and keeps its record. Nothing is delivered
                  unless the push has begun.
                type: boolean
              continueBranch:
                description: Starts from the tip of branch, if that exists, so that
                  the run adds to it.
                type: boolean
              model:
                description: Overrides the recipe's model.
                type: string
              parameters:
                additionalProperties:
                  type: string
                description: Values for the {placeholders} of the prompt and the title.
                  git_credential and git_credential_url name a credential broker instead.
                type: object
              redeliver:
                description: An Agent of the same recipe whose work was kept. That
                  work is checked and delivered, and no model runs. Its branch, targetRepo
                  and parameters are the defaults.
                pattern: ^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$
                type: string
              stationRef:
                description: A Station, or an AgentDefinition that no Station refers
                  to, which then runs on the default Station.
                pattern: ^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$
                type: string
              targetRepo:
                description: The owner/name on which the pull request opens. The default
                  comes from the first repo's URL.
                type: string
              taskId:
                description: Your own name for the task. The agent gets it as TASK_ID.
                type: string
            required:
            - stationRef
            type: object
            x-kubernetes-validations:
            - message: 'spec is immutable, but for cancel: create another Agent'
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
                && self.continueBranch) == (has(oldSelf.continueBranch) && oldSelf.continueBranch)'
            - message: cancel cannot be taken back
              rule: (has(self.cancel) && self.cancel) || !(has(oldSelf.cancel) &&
                oldSelf.cancel)
          status:
            default:
              observedGeneration: -1
            description: Where the run stands. It does not change once the run has
              ended.
            properties:
              completedAt:
                description: When the run ended.
                type: string
              conditions:
                description: Ready, Reconciling and Stalled. Their reason and message
                  say what the run waits for, or why it failed.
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
                description: What the courier did.
                properties:
                  additions:
                    description: Lines added by the whole pull request.
                    type: integer
                  branch:
                    description: The branch that was pushed.
                    type: string
                  commit:
                    description: The commit that was pushed.
                    type: string
                  deletions:
                    description: Lines deleted by the whole pull request.
                    type: integer
                  files:
                    description: Files changed by the whole pull request.
                    type: integer
                  reason:
                    description: Why delivery was skipped or failed, or why a label
                      or reviewer could not be added.
                    type: string
                  status:
                    description: opened, skipped or failed.
                    type: string
                  uncommittedFiles:
                    description: Files that the agent changed and did not commit.
                    type: integer
                  undelivered:
                    description: Work that was not delivered; absent if there was
                      none.
                    properties:
                      commit:
                        description: The last commit of the kept work.
                        type: string
                      kept:
                        description: Whether it was kept, so that an Agent with redeliver
                          can deliver it.
                        type: boolean
                      reason:
                        description: Why some or all of it was not kept.
                        type: string
                      recipe:
                        description: The recipe that it was made with.
                        type: string
                      secret:
                        description: The Secret that holds it, which goes when this
                          Agent does.
                        type: string
                      start:
                        description: The commit that the agent started from.
                        type: string
                      withoutEdits:
                        description: The agent's own last commit, if the last one
                          holds what it left uncommitted.
                        type: string
                    type: object
                type: object
              destination:
                description: While the run lasts, where its pull request goes, so
                  that the forge can be asked if the pod is lost.
                properties:
                  base:
                    description: The base.
                    type: string
                  branch:
                    description: The branch.
                    type: string
                  repository:
                    description: The repository that the pull request opens on.
                    properties:
                      apiUrl:
                        description: The forge's API.
                        type: string
                      appId:
                        description: The App's id, if it is an App's key.
                        type: string
                      name:
                        description: Its owner/name.
                        type: string
                      secretKey:
                        description: The key of agent-secrets with the token or the
                          App's key; absent with a broker.
                        type: string
                    type: object
                  source:
                    description: The owner/name that holds the branch.
                    type: string
                type: object
              exitCode:
                description: The agent's exit code, or 124 at the deadline. Never
                  0 for a failed run.
                type: integer
              failureReason:
                description: Why the run failed.
                type: string
              jobName:
                description: The run's Job.
                type: string
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              output:
                description: The last whole lines of the agent's log, and of the log
                  of any other container that failed.
                type: string
              phase:
                description: Pending until the Job exists, then Running, then Succeeded
                  or Failed.
                enum:
                - Failed
                - Pending
                - Running
                - Succeeded
                type: string
              podName:
                description: The run's one pod. No other is ever scheduled for this
                  Agent.
                type: string
              prUrl:
                description: The pull request.
                type: string
              startedAt:
                description: When the Job was created.
                type: string
              station:
                description: The Station in use. For the default Station, this is
                  the recipe's name.
                type: string
              usage:
                description: What the model's provider counted, as the gateway saw
                  it.
                properties:
                  cachedTokens:
                    description: Tokens read from the provider's cache.
                    type: integer
                  costUsd:
                    description: What the CLI reported, if it reports a cost. A hijacked
                      agent can forge it.
                    type: number
                  estimatedTokens:
                    description: The gateway's guess for calls that ended without
                      the provider's count.
                    type: integer
                  inputTokens:
                    description: Tokens sent to the model, without those read from
                      its cache.
                    type: integer
                  outputTokens:
                    description: Tokens that the model wrote, its reasoning included.
                    type: integer
                type: object
            type: object
        type: object
        x-kubernetes-validations:
        - message: spec is required
          rule: has(self.spec)
    served: true
    storage: true
    subresources:
      status: {}
