# Generated from the Java classes by `make golden`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: agentbudgets.agents.re-cinq.com
spec:
  group: agents.re-cinq.com
  names:
    kind: AgentBudget
    plural: agentbudgets
    shortNames:
    - abg
    singular: agentbudget
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.maxCostUsd
      name: Limit
      priority: 0
      type: number
    - jsonPath: .spec.period
      name: Period
      priority: 0
      type: string
    - jsonPath: .status.conditions[0].reason
      name: State
      priority: 0
      type: string
    - jsonPath: .status.reservedUsd
      name: Reserved
      priority: 0
      type: number
    - jsonPath: .status.spentUsd
      name: Spent
      priority: 0
      type: number
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 0
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: An AgentBudget limits what the runs of some recipes, or of all
          in its namespace, may cost together.
        properties:
          spec:
            description: Which runs the budget covers, and what they may cost.
            properties:
              maxCostUsd:
                description: The most that the runs may cost in one period, in US
                  dollars.
                maximum: 1.0E9
                minimum: 0.0
                type: number
              period:
                default: Month
                description: 'How often the total is reset to 0: Day, Week or Month.
                  Periods begin at midnight UTC, and a week on Monday.'
                enum:
                - Day
                - Month
                - Week
                type: string
              selector:
                description: Selects recipes by their labels. Without it, the budget
                  covers every run in the namespace.
                properties:
                  matchExpressions:
                    description: Further requirements, all of which must hold.
                    items:
                      properties:
                        key:
                          description: The name of the label.
                          type: string
                        operator:
                          description: In, NotIn, Exists or DoesNotExist.
                          enum:
                          - DoesNotExist
                          - Exists
                          - In
                          - NotIn
                          type: string
                        values:
                          description: The values for In and NotIn.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    maxItems: 100
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that the recipe must have, with these values.
                    type: object
                type: object
            required:
            - maxCostUsd
            type: object
          status:
            default:
              observedGeneration: -1
            description: What has been spent and reserved. This is the only record
              of the total, so deleting the budget resets it.
            properties:
              conditions:
                description: The conditions Ready, Reconciling and Stalled. Their
                  reason says how much of the budget has been used.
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
              periodStart:
                description: When the present period began.
                type: string
              reservations:
                description: The runs in progress.
                items:
                  properties:
                    agent:
                      description: The name of the Agent.
                      type: string
                    uid:
                      description: The uid of the Agent.
                      type: string
                    usd:
                      description: The run's own limit on its cost.
                      type: number
                  required:
                  - agent
                  - uid
                  type: object
                type: array
              reservedUsd:
                description: The sum of the reservations.
                type: number
              spentByDay:
                additionalProperties:
                  type: number
                description: The cost of the runs that ended on each of the last 31
                  days, by date. The total therefore stays right if period is changed.
                type: object
              spentUsd:
                description: The cost of the runs that have ended in this period.
                type: number
            type: object
        type: object
        x-kubernetes-validations:
        - message: spec is required
          rule: has(self.spec)
    served: true
    storage: true
    subresources:
      status: {}
