# Generated from the Java classes by `make golden`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: agentcampaigns.agents.re-cinq.com
spec:
  group: agents.re-cinq.com
  names:
    kind: AgentCampaign
    plural: agentcampaigns
    shortNames:
    - acp
    singular: agentcampaign
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[0].reason
      name: State
      priority: 0
      type: string
    - jsonPath: .status.counts.pending
      name: Pending
      priority: 0
      type: integer
    - jsonPath: .status.counts.running
      name: Running
      priority: 0
      type: integer
    - jsonPath: .status.counts.held
      name: Held
      priority: 0
      type: integer
    - jsonPath: .status.counts.unchanged
      name: Unchanged
      priority: 0
      type: integer
    - jsonPath: .status.counts.failed
      name: Failed
      priority: 0
      type: integer
    - jsonPath: .status.counts.open
      name: Open
      priority: 0
      type: integer
    - jsonPath: .status.counts.merged
      name: Merged
      priority: 0
      type: integer
    - jsonPath: .status.counts.closed
      name: Closed
      priority: 0
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    - jsonPath: .status.conditions[0].message
      name: Message
      priority: 1
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: An AgentCampaign makes one change in many repositories, with
          one run and at most one pull request for each.
        properties:
          spec:
            description: What to run, on which repositories, and how fast.
            properties:
              approval:
                default: Automatic
                description: With Automatic, each run opens its pull request. With
                  Manual, each change is checked and then held until someone approves
                  it.
                enum:
                - Automatic
                - Manual
                type: string
              branch:
                description: The branch to push to in each repository. The default
                  is agents/campaign-<name of this campaign>. It cannot be main, master,
                  trunk or the recipe's base, and cannot be changed later.
                type: string
              canary:
                default: 1
                description: The number of repositories that are run first, as canaries.
                  Their runs must succeed before any other run starts.
                maximum: 5000.0
                minimum: 0.0
                type: integer
              maxConcurrentRuns:
                default: 5
                description: The maximum number of runs in progress at the same time.
                maximum: 500.0
                minimum: 1.0
                type: integer
              maxFailures:
                default: 3
                description: Once the runs of this many repositories have failed,
                  the campaign starts no further repository. 0 has the same effect
                  as 1.
                maximum: 1000000.0
                minimum: 0.0
                type: integer
              parameters:
                additionalProperties:
                  type: string
                description: The parameters of each Agent. The placeholder {repo}
                  needs no parameter, and is replaced by the repository's owner/name.
                  A change applies to the runs that have not started.
                type: object
              repos:
                description: The repositories to change. The allow list of the recipe's
                  first repository must permit them.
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
              stationRef:
                description: The stationRef of each Agent that the campaign creates.
                pattern: ^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$
                type: string
              suspend:
                description: If true, the campaign starts no runs. It still follows
                  the runs that have started, and its pull requests.
                type: boolean
            required:
            - repos
            - stationRef
            type: object
            x-kubernetes-validations:
            - message: branch cannot be changed, because a repository could then get
                a second pull request. To use another branch, delete the campaign
                and create it again
              rule: 'has(self.branch) ? has(oldSelf.branch) && self.branch == oldSelf.branch
                : !has(oldSelf.branch)'
          status:
            default:
              observedGeneration: -1
            description: The progress of the campaign. The command kubectl agent campaign
              status shows each repository.
            properties:
              conditions:
                description: The conditions Ready, Reconciling and Stalled. A campaign
                  is ready when it has no run left to start or to wait for.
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
              costUsd:
                description: The cost of the runs that have ended, in US dollars.
                type: number
              counts:
                description: The number of repositories in each state.
                properties:
                  closed:
                    description: The pull request has been closed without a merge.
                    type: integer
                  failed:
                    description: The latest run has failed, or the repository cannot
                      have a run.
                    type: integer
                  held:
                    description: The change is waiting for approval.
                    type: integer
                  merged:
                    description: The pull request has been merged.
                    type: integer
                  open:
                    description: The pull request is open.
                    type: integer
                  pending:
                    description: A run is waiting for its turn.
                    type: integer
                  running:
                    description: A run is in progress.
                    type: integer
                  unchanged:
                    description: The agent found nothing to change.
                    type: integer
                type: object
              observedGeneration:
                description: The metadata.generation that this status describes.
                type: integer
              slices:
                description: The number of AgentCampaignSlices that store the state
                  of each repository.
                type: integer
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
