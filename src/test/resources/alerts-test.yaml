# Tests for `promtool test rules`.
rule_files: [../../../charts/postern/alerts.yaml]
tests:
  - name: a standby replica alone is no leader
    interval: 1m
    input_series:
      - { series: 'postern_leader{pod="a"}', values: 1x10 stale }
      - { series: 'postern_leader{pod="b"}', values: 0x30 }
    alert_rule_test:
      - { alertname: PosternHasNoLeader, eval_time: 14m }
      - alertname: PosternHasNoLeader
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "No replica of Postern's operator is the leader, so no run starts or ends." }

  - name: only many failures that are most of the runs count
    interval: 1m
    input_series:
      - { series: 'postern_runs_total{run_namespace="bad", outcome="failed", reason="InitFailed"}', values: 1+1x10 }
      - { series: 'postern_runs_total{run_namespace="busy", outcome="failed", reason="InitFailed"}', values: 1+1x10 }
      - { series: 'postern_runs_total{run_namespace="busy", outcome="succeeded"}', values: 5+5x10 }
      - { series: 'postern_runs_total{run_namespace="few", outcome="failed", reason="InitFailed"}', values: 4x10 }
      - { series: 'postern_runs_total{run_namespace="stopped", outcome="failed", reason="Cancelled"}', values: 1+1x10 }
    alert_rule_test:
      - alertname: PosternRunsAreFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, run_namespace: bad }
            exp_annotations: { summary: Most runs in bad have failed in the last hour. }

  - name: the first rejection of a credential counts, for an hour
    interval: 1m
    input_series:
      - { series: 'postern_delivery_failures_total{run_namespace="team", cause="credential"}', values: 1x70 }
      - { series: 'postern_delivery_failures_total{run_namespace="other", cause="policy"}', values: 1x70 }
    alert_rule_test:
      - alertname: PosternCredentialIsRejected
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: warning, run_namespace: team }
            exp_annotations: { summary: A forge has rejected a git credential of team in the last hour. }
      - { alertname: PosternCredentialIsRejected, eval_time: 65m }

  - name: the cost of an hour counts, and not the total
    interval: 1m
    input_series:
      - { series: 'postern_cost_usd_total{run_namespace="steady"}', values: 0+1x180 }
      - { series: 'postern_cost_usd_total{run_namespace="dear"}', values: 0+2x180 }
    alert_rule_test:
      - alertname: PosternCostIsHigh
        eval_time: 3h
        exp_alerts:
          - exp_labels: { severity: warning, run_namespace: dear }
            exp_annotations: { summary: The runs that ended in dear in the last hour cost more than $100. }

  - name: a budget gives one alert for the level that it has reached
    interval: 1m
    input_series:
      - { series: 'postern_budget_reached{run_namespace="team", budget="all", percent="80"}', values: 0 1 1 }
      - { series: 'postern_budget_reached{run_namespace="team", budget="all", percent="100"}', values: 0 0 1 }
    alert_rule_test:
      - alertname: PosternBudgetIsNearlyUsed
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: info, run_namespace: team, budget: all, percent: "80" }
            exp_annotations: { summary: The AgentBudget all in team has spent 80% of its limit. }
      - { alertname: PosternBudgetIsNearlyUsed, eval_time: 2m }
      - alertname: PosternBudgetIsUsedUp
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, run_namespace: team, budget: all, percent: "100" }
            exp_annotations: { summary: "The AgentBudget all in team is used up, so runs wait." }

  - name: only a campaign that stays stalled counts
    interval: 1m
    input_series:
      - { series: 'postern_campaign_stalled{run_namespace="team", campaign="stopped"}', values: 1x10 }
      - { series: 'postern_campaign_stalled{run_namespace="team", campaign="mended"}', values: 1x3 0x6 }
    alert_rule_test:
      - alertname: PosternCampaignIsStalled
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: warning, run_namespace: team, campaign: stopped }
            exp_annotations: { summary: The AgentCampaign stopped in team cannot go on until someone acts. }

  - name: only records that keep waiting count
    interval: 1m
    input_series:
      - { series: 'postern_archive_pending{run_namespace="down"}', values: 3x40 }
      - { series: 'postern_archive_pending{run_namespace="busy"}', values: 3x20 0 3x20 }
    alert_rule_test:
      - alertname: PosternArchiveIsBehind
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, run_namespace: down }
            exp_annotations: { summary: Records have been waiting for Postern's archive for 30 minutes. }
