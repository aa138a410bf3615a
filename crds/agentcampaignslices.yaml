# Generated from the Java classes by `make golden`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: agentcampaignslices.agents.re-cinq.com
spec:
  group: agents.re-cinq.com
  names:
    kind: AgentCampaignSlice
    plural: agentcampaignslices
    singular: agentcampaignslice
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: An AgentCampaignSlice stores the progress of some of a campaign's
          repositories. Only the operator writes it.
        properties:
          spec:
            properties:
              index:
                description: The position among the campaign's slices, from 0.
                maximum: 2.147483647E9
                minimum: -2.147483648E9
                type: integer
              repos:
                description: The repositories.
                items:
                  properties:
                    agents:
                      description: How many Agents have been created for the repository.
                      maximum: 2.147483647E9
                      minimum: -2.147483648E9
                      type: integer
                    canary:
                      description: If true, the repository was one of the canaries.
                      type: boolean
                    costUsd:
                      description: The cost of the repository's runs, in US dollars.
                      type: number
                    dropped:
                      description: If true, the campaign no longer selects the repository.
                      type: boolean
                    failure:
                      description: Why the most recently ended run failed, or why
                        the repository cannot have a run.
                      properties:
                        message:
                          description: An explanation of the failure.
                          type: string
                        reason:
                          description: The reason, such as ChecksFailed.
                          type: string
                      required:
                      - message
                      - reason
                      type: object
                    held:
                      description: The change that can be approved.
                      properties:
                        additions:
                          description: The number of lines that it adds.
                          maximum: 2.147483647E9
                          minimum: -2.147483648E9
                          type: integer
                        agent:
                          description: The name of the Agent that holds the change.
                          type: string
                        commit:
                          description: The commit that an approval publishes.
                          type: string
                        deletions:
                          description: The number of lines that it deletes.
                          maximum: 2.147483647E9
                          minimum: -2.147483648E9
                          type: integer
                        files:
                          description: The number of files that it changes.
                          maximum: 2.147483647E9
                          minimum: -2.147483648E9
                          type: integer
                      required:
                      - agent
                      - commit
                      type: object
                    holds:
                      description: How many changes have been held for the repository,
                        one after another.
                      maximum: 2.147483647E9
                      minimum: -2.147483648E9
                      type: integer
                    id:
                      description: The forge's id of the repository, which a rename
                        does not change. For a name that the forge does not know,
                        it is that name.
                      type: string
                    name:
                      description: The repository, as owner/name.
                      type: string
                    pullRequest:
                      description: The campaign's pull request.
                      properties:
                        number:
                          description: The number of the pull request.
                          maximum: 2.147483647E9
                          minimum: -2.147483648E9
                          type: integer
                        state:
                          description: Open, Merged or Closed.
                          enum:
                          - Closed
                          - Failed
                          - Held
                          - Merged
                          - Open
                          - Pending
                          - Running
                          - Unchanged
                          type: string
                        url:
                          description: The URL of the pull request.
                          type: string
                      required:
                      - state
                      - url
                      type: object
                    requested:
                      description: A retry or an approval that is waiting for its
                        turn.
                      properties:
                        agent:
                          description: The name of the Agent.
                          type: string
                        publishes:
                          description: If true, the run redelivers work, and so calls
                            no model.
                          type: boolean
                        wave:
                          description: The wave that the run asks for, or 0 for the
                            present one.
                          maximum: 2.147483647E9
                          minimum: -2.147483648E9
                          type: integer
                      required:
                      - agent
                      type: object
                    run:
                      description: The latest run that has started.
                      properties:
                        agent:
                          description: The name of the Agent.
                          type: string
                        publishes:
                          description: If true, the run redelivers work, and so calls
                            no model.
                          type: boolean
                        wave:
                          description: The wave that the run asks for, or 0 for the
                            present one.
                          maximum: 2.147483647E9
                          minimum: -2.147483648E9
                          type: integer
                      required:
                      - agent
                      type: object
                    step:
                      description: The state of the latest run.
                      enum:
                      - Failed
                      - NotStarted
                      - Running
                      - Succeeded
                      type: string
                    wave:
                      description: The wave of the latest run that called a model.
                        A retry of all repositories begins a new wave, which has its
                        own canaries.
                      maximum: 2.147483647E9
                      minimum: -2.147483648E9
                      type: integer
                  required:
                  - id
                  - name
                  - step
                  type: object
                type: array
            type: object
        type: object
        x-kubernetes-validations:
        - message: spec is required
          rule: has(self.spec)
    served: true
    storage: true
