# Generated from the Java classes by `make golden`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: agentspawners.agents.re-cinq.com
spec:
  group: agents.re-cinq.com
  names:
    kind: AgentSpawner
    plural: agentspawners
    shortNames:
    - asp
    singular: agentspawner
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      priority: 0
      type: string
    - jsonPath: .status.lastAgent
      name: Last agent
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
        description: 'Starts Agents: on a schedule, or for labelled issues.'
        properties:
          spec:
            description: What starts runs, and of which recipe.
            properties:
              concurrencyPolicy:
                description: Forbid skips a slot while a scheduled run is unfinished.
                  The default is Allow.
                enum:
                - Allow
                - Forbid
                type: string
              issues:
                description: Works on the labelled issues of the recipe's repository,
                  with the recipe's credential.
                properties:
                  blockedLabel:
                    default: agent-blocked
                    description: Is put on, with a comment, when a run gives no pull
                      request.
                    pattern: ^[^,]{1,50}$
                    type: string
                  followUp:
                    description: Starts more runs on the same branch, for feedback
                      on its pull request.
                    properties:
                      checks:
                        description: For a failed check on the pull request's head.
                        type: boolean
                      maxRounds:
                        default: 3
                        description: After this many, more feedback blocks the issue.
                        maximum: 100.0
                        minimum: 1.0
                        type: integer
                      reviews:
                        description: For a review that asks for changes, from someone
                          who can write.
                        type: boolean
                    type: object
                  label:
                    default: agent-ready
                    description: Starts a run, if someone who can write to the repository
                      puts it on.
                    pattern: ^[^,]{1,50}$
                    type: string
                  maxConcurrentRuns:
                    default: 1
                    description: How many issues are worked on at once.
                    maximum: 100.0
                    minimum: 1.0
                    type: integer
                  pollSeconds:
                    default: 60
                    description: How often the forge is asked.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                  workingLabel:
                    default: agent-working
                    description: Is on the issue while its run lasts.
                    pattern: ^[^,]{1,50}$
                    type: string
                type: object
                x-kubernetes-validations:
                - message: the three labels must differ
                  rule: self.label != self.workingLabel && self.label != self.blockedLabel
                    && self.workingLabel != self.blockedLabel
              parameters:
                additionalProperties:
                  type: string
                description: Parameters for each Agent.
                type: object
              schedule:
                description: Five-field cron, in UTC. Each slot gives one Agent; after
                  an outage, only the latest does.
                type: string
              stationRef:
                description: As in an Agent.
                pattern: ^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$
                type: string
              suspend:
                description: Starts nothing new. Runs that have started are still
                  seen to their end.
                type: boolean
            required:
            - stationRef
            type: object
            x-kubernetes-validations:
            - message: set schedule, issues or both
              rule: has(self.schedule) || has(self.issues)
          status:
            default:
              observedGeneration: -1
            description: What the spawner has started, and whether it can go on.
            properties:
              conditions:
                description: Ready, whose reason names a bad token, a bad cron line
                  or a rate limit.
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
              issues:
                description: The issues that are being worked on, or whose pull requests
                  are watched.
                items:
                  properties:
                    firstAgent:
                      description: The Agent of the first run.
                      type: string
                    handled:
                      description: The checks and reviews that have been acted on,
                        and the heads that they were about.
                      items:
                        type: string
                      type: array
                    labelledAt:
                      description: When it was labelled. Earlier reviews are not acted
                        on.
                      type: string
                    number:
                      description: The issue's number.
                      type: integer
                    pullRequest:
                      description: The pull request's number, or 0 before there is
                        one.
                      type: integer
                    round:
                      description: How many follow-ups have started.
                      type: integer
                    step:
                      description: Claiming until the labels are swapped, Working
                        while its Agent runs, then Watching its pull request.
                      enum:
                      - Claiming
                      - Watching
                      - Working
                      type: string
                    title:
                      description: The title, as it was labelled.
                      type: string
                    workingLabel:
                      description: The label that is on the issue while a run lasts.
                      type: string
                  type: object
                type: array
              lastAgent:
                description: The Agent that was started last.
                type: string
              lastScheduleTime:
                description: The latest slot that was run or skipped.
                type: string
              observedGeneration:
                description: The generation that this status describes.
                type: integer
              repository:
                description: Where the issues below are, so that they hear of their
                  end even if the recipe has changed or gone.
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
                    description: The key of agent-secrets with the token or the App's
                      key; absent with a broker.
                    type: string
                type: object
            type: object
        type: object
        x-kubernetes-validations:
        - message: spec is required
          rule: has(self.spec)
        - message: the name is a label of its Agents, so it may have 63 characters
            at most
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
