# Prometheus alerting rules for Postern. A series appears only with its first event, which increase() would miss, so
# the first rule of each pair records how much a counter has grown, counting from 0 for a new series.
groups:
  - name: postern
    rules:
      - alert: PosternHasNoLeader
        expr: absent(postern_leader == 1)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No replica of Postern's operator is the leader, so no run starts or ends.

      - record: postern:runs:increase1h
        expr: (postern_runs_total unless postern_runs_total offset 1h) or increase(postern_runs_total[1h])
      - alert: PosternRunsAreFailing
        expr: |
          sum by (run_namespace) (postern:runs:increase1h{outcome="failed", reason!~"Cancelled|Replaced"}) >= 5
          and sum by (run_namespace) (postern:runs:increase1h{outcome="failed", reason!~"Cancelled|Replaced"})
            / sum by (run_namespace) (postern:runs:increase1h) > 0.5
        labels: { severity: warning }
        annotations:
          summary: Most runs in {{ $labels.run_namespace }} have failed in the last hour.

      - record: postern:delivery_failures:increase1h
        expr: |
          (postern_delivery_failures_total unless postern_delivery_failures_total offset 1h)
          or increase(postern_delivery_failures_total[1h])
      - alert: PosternCredentialIsRejected
        expr: sum by (run_namespace) (postern:delivery_failures:increase1h{cause="credential"}) > 0
        labels: { severity: warning }
        annotations:
          summary: A forge has rejected a git credential of {{ $labels.run_namespace }} in the last hour.

      - record: postern:cost_usd:increase1h
        expr: (postern_cost_usd_total unless postern_cost_usd_total offset 1h) or increase(postern_cost_usd_total[1h])
      - alert: PosternCostIsHigh
        expr: sum by (run_namespace) (postern:cost_usd:increase1h) > 100
        labels: { severity: warning }
        annotations:
          summary: The runs that ended in {{ $labels.run_namespace }} in the last hour cost more than $100.

      - alert: PosternBudgetIsNearlyUsed
        expr: postern_budget_reached{percent="80"} == 1 unless ignoring (percent) postern_budget_reached{percent="100"} == 1
        labels: { severity: info }
        annotations:
          summary: The AgentBudget {{ $labels.budget }} in {{ $labels.run_namespace }} has spent 80% of its limit.
      - alert: PosternBudgetIsUsedUp
        expr: postern_budget_reached{percent="100"} == 1
        labels: { severity: warning }
        annotations:
          summary: The AgentBudget {{ $labels.budget }} in {{ $labels.run_namespace }} is used up, so runs wait.

      - alert: PosternCampaignIsStalled
        expr: postern_campaign_stalled == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The AgentCampaign {{ $labels.campaign }} in {{ $labels.run_namespace }} cannot go on until someone acts.

      - alert: PosternArchiveIsBehind
        expr: postern_archive_pending > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Records have been waiting for Postern's archive for 30 minutes.
