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
      name: Message
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: An AgentSpawner creates Agents on a schedule, for labelled issues,
          or both.
        properties:
          spec:
            description: When to create Agents, and on which Station they run.
            properties:
              concurrencyPolicy:
                description: With Forbid, a scheduled time is skipped while an earlier
                  scheduled run is unfinished. The default is Allow.
                enum:
                - Allow
                - Forbid
                type: string
              issues:
                description: If set, the spawner creates an Agent for each labelled
                  issue in its repositories. It reads the issues with the recipe's
                  credential.
                properties:
                  blockedLabel:
                    default: agent-blocked
                    description: The label that the spawner adds, together with a
                      comment, when a run does not produce a pull request.
                    pattern: ^[^,]{1,50}$
                    type: string
                  commands:
                    description: If true, a comment that starts with /postern is an
                      instruction, if its author has write access. Each issue also
                      gets a status comment.
                    type: boolean
                  followUp:
                    description: Which feedback on the pull request starts a follow-up
                      run on the same branch.
                    properties:
                      checks:
                        description: If true, failed checks on the pull request's
                          latest commit start a follow-up run once all its checks
                          have ended. A check that also fails on the base does not
                          count.
                        type: boolean
                      comments:
                        description: If true, a review comment from a user with write
                          access starts a follow-up run, and its thread gets an answer.
                        type: boolean
                      conflicts:
                        description: If true, a conflict with the base starts a follow-up
                          run, which merges the base into the branch.
                        type: boolean
                      ignoreChecks:
                        description: Globs for the names of checks to ignore. Such
                          a check never starts a follow-up run, and no follow-up run
                          waits for it.
                        items:
                          type: string
                        maxItems: 100
                        type: array
                      maxRounds:
                        default: 3
                        description: The maximum number of follow-up runs since the
                          label or the last command. If more feedback arrives after
                          that, the issue is marked as blocked.
                        maximum: 100.0
                        minimum: 1.0
                        type: integer
                      reviews:
                        description: If true, a review that requests changes starts
                          a follow-up run. The reviewer must have write access.
                        type: boolean
                    type: object
                  label:
                    default: agent-ready
                    description: The label that starts a run. It counts only if a
                      user with write access to the repository added it.
                    pattern: ^[^,]{1,50}$
                    type: string
                  maxConcurrentRuns:
                    default: 1
                    description: The maximum number of issues that are worked on at
                      the same time, in all repositories together.
                    maximum: 100.0
                    minimum: 1.0
                    type: integer
                  pollSeconds:
                    default: 60
                    description: The number of seconds between two polls of the forge.
                    maximum: 86400.0
                    minimum: 1.0
                    type: integer
                  webhook:
                    description: If set, a signed delivery of the forge's webhook
                      starts a poll at once. The chart's webhook.enabled must be true.
                    properties:
                      secretRef:
                        description: The key of agent-secrets that holds the webhook's
                          secret. No recipe or Station of the namespace may use that
                          key.
                        pattern: ^[-._a-zA-Z0-9]{1,253}$
                        type: string
                    required:
                    - secretRef
                    type: object
                  workingLabel:
                    default: agent-working
                    description: The label that the spawner puts on an issue while
                      its run is in progress.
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
                description: The parameters of each Agent that the spawner creates.
                type: object
              repos:
                description: The repositories to serve, for the issues and for the
                  schedule. The default is the recipe's repository. The allow list
                  of the recipe's first repository must permit them.
                properties:
                  exclude:
                    description: Globs of the repositories to leave out, such as acme/legacy-*.
                    items:
                      type: string
                    maxItems: 1000
                    type: array
                  names:
                    description: Repositories, as owner/name. They are served in this
                      order, and before those of owner.
                    items:
                      type: string
                    maxItems: 5000
                    type: array
                  owner:
                    description: An organization or a user. This selects all of its
                      repositories that the credential can see, except for archived
                      ones and mirrors.
                    type: string
                  topics:
                    description: A repository of the owner is selected only if it
                      has all of these topics.
                    items:
                      type: string
                    maxItems: 20
                    type: array
                type: object
                x-kubernetes-validations:
                - message: set names, owner or both
                  rule: has(self.names) || has(self.owner)
              schedule:
                description: A cron schedule with five fields, in UTC. One Agent is
                  created at each scheduled time. After an outage, only the most recent
                  missed time gets an Agent.
                type: string
              stationRef:
                description: The stationRef of each Agent that the spawner creates.
                pattern: ^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$
                type: string
              suspend:
                description: If true, the spawner creates no new Agents. It still
                  finishes the runs that have started.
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
            description: What the spawner has started, and whether it is working.
            properties:
              commands:
                description: How far the spawner has read the comments for commands.
                  With spec.repos, this holds for the repositories that status.repos
                  does not list.
                properties:
                  handled:
                    description: The ids of the later comments whose commands have
                      been dealt with.
                    items:
                      type: string
                    type: array
                  since:
                    description: Every command from before this time has been dealt
                      with.
                    type: string
                type: object
              conditions:
                description: The spawner's conditions. If it is not ready, the reason
                  names the cause, such as a bad token, an invalid schedule or a rate
                  limit.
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
              enabledAt:
                description: When the settings that read comments were turned on.
                  Earlier comments start no run.
                properties:
                  commands:
                    description: When issues.commands was turned on.
                    type: string
                  comments:
                    description: When issues.followUp.comments was turned on.
                    type: string
                type: object
              issues:
                description: The issues that are being worked on, or whose pull requests
                  are watched.
                items:
                  properties:
                    branch:
                      description: The branch that the first run pushed to. Follow-up
                        runs add to it.
                      type: string
                    firstAgent:
                      description: The name of the first Agent that was created for
                        the issue.
                      type: string
                    handled:
                      description: The failed checks, reviews and conflicts that have
                        already been dealt with, and the commits that they refer to.
                      items:
                        type: string
                      type: array
                    labelledAt:
                      description: The time of the label, of the first command, or
                        of the latest /postern stop. Reviews from before this time
                        are ignored.
                      type: string
                    number:
                      description: The number of the issue.
                      type: integer
                    outOfRounds:
                      description: If true, followUp.maxRounds has been reached, and
                        reviews wait for a command.
                      type: boolean
                    paused:
                      description: If true, no follow-up starts until a person gives
                        a command or a review.
                      type: boolean
                    pending:
                      description: The commands and reviews that wait for the next
                        run.
                      items:
                        type: string
                      type: array
                    pullRequest:
                      description: The number of the pull request, or 0 if there is
                        none yet.
                      type: integer
                    renewedAt:
                      description: The round from which followUp.maxRounds counts.
                      type: integer
                    round:
                      description: The number of follow-up runs that have started.
                      type: integer
                    step:
                      description: The step is Queued while the first run waits for
                        its turn, Claiming until the issue has its working label,
                        Working while an Agent runs, and Watching while the spawner
                        waits for a command, or for feedback on the pull request.
                      enum:
                      - Claiming
                      - Queued
                      - Watching
                      - Working
                      type: string
                    stopReason:
                      description: Why the spawner is cancelling the present run.
                      type: string
                    taken:
                      description: The commands and reviews that the present run works
                        on.
                      items:
                        type: string
                      type: array
                    title:
                      description: The issue's title at the time it was labelled.
                      type: string
                    workingLabel:
                      description: The label that the spawner puts on the issue while
                        a run is in progress.
                      type: string
                  type: object
                type: array
              lastAgent:
                description: The name of the Agent that was created most recently.
                type: string
              lastScheduleTime:
                description: The most recent scheduled time that was run or skipped.
                type: string
              observedGeneration:
                description: The metadata.generation that this status describes.
                type: integer
              repos:
                description: With spec.repos, the repositories in which the spawner
                  has work in progress.
                items:
                  properties:
                    commands:
                      description: How far the spawner has read the repository's comments
                        for commands.
                      properties:
                        handled:
                          description: The ids of the later comments whose commands
                            have been dealt with.
                          items:
                            type: string
                          type: array
                        since:
                          description: Every command from before this time has been
                            dealt with.
                          type: string
                      type: object
                    id:
                      description: The forge's id of the repository, which a rename
                        does not change.
                      type: string
                    issues:
                      description: The issues that are being worked on, or whose pull
                        requests are watched.
                      items:
                        properties:
                          branch:
                            description: The branch that the first run pushed to.
                              Follow-up runs add to it.
                            type: string
                          firstAgent:
                            description: The name of the first Agent that was created
                              for the issue.
                            type: string
                          handled:
                            description: The failed checks, reviews and conflicts
                              that have already been dealt with, and the commits that
                              they refer to.
                            items:
                              type: string
                            type: array
                          labelledAt:
                            description: The time of the label, of the first command,
                              or of the latest /postern stop. Reviews from before
                              this time are ignored.
                            type: string
                          number:
                            description: The number of the issue.
                            type: integer
                          outOfRounds:
                            description: If true, followUp.maxRounds has been reached,
                              and reviews wait for a command.
                            type: boolean
                          paused:
                            description: If true, no follow-up starts until a person
                              gives a command or a review.
                            type: boolean
                          pending:
                            description: The commands and reviews that wait for the
                              next run.
                            items:
                              type: string
                            type: array
                          pullRequest:
                            description: The number of the pull request, or 0 if there
                              is none yet.
                            type: integer
                          renewedAt:
                            description: The round from which followUp.maxRounds counts.
                            type: integer
                          round:
                            description: The number of follow-up runs that have started.
                            type: integer
                          step:
                            description: The step is Queued while the first run waits
                              for its turn, Claiming until the issue has its working
                              label, Working while an Agent runs, and Watching while
                              the spawner waits for a command, or for feedback on
                              the pull request.
                            enum:
                            - Claiming
                            - Queued
                            - Watching
                            - Working
                            type: string
                          stopReason:
                            description: Why the spawner is cancelling the present
                              run.
                            type: string
                          taken:
                            description: The commands and reviews that the present
                              run works on.
                            items:
                              type: string
                            type: array
                          title:
                            description: The issue's title at the time it was labelled.
                            type: string
                          workingLabel:
                            description: The label that the spawner puts on the issue
                              while a run is in progress.
                            type: string
                        type: object
                      type: array
                    repository:
                      description: The repository, and the credential for it.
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
                  type: object
                type: array
              repository:
                description: The repository of the issues in status.issues. It is
                  stored so that the spawner can still update those issues if the
                  recipe is changed or deleted.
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
                    description: The key of agent-secrets that holds the token or
                      the GitHub App's private key. It is absent if a broker is used.
                    type: string
                type: object
              scheduleProgress:
                description: With spec.repos, the progress of a scheduled time whose
                  Agents could not all be created at once.
                properties:
                  lastRepositoryId:
                    description: The id of the last repository that has its Agent.
                      The repositories are taken in the order of their ids as text.
                    type: string
                  time:
                    description: The scheduled time.
                    type: string
                type: object
              selection:
                description: With spec.repos, what the spawner knows of all selected
                  repositories together.
                properties:
                  checksums:
                    description: With issues.commands, a checksum of each selected
                      repository's address. Spawners that share a repository find
                      each other by it.
                    type: string
                  count:
                    description: The number of selected repositories.
                    type: integer
                  problems:
                    description: The first 20 repositories that the spawner cannot
                      serve at present, each with the cause.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        type: object
        x-kubernetes-validations:
        - message: spec is required
          rule: has(self.spec)
        - message: the name may have at most 63 characters, because it is used as
            a label value on the Agents
          rule: size(self.metadata.name) <= 63
    served: true
    storage: true
    subresources:
      status: {}
