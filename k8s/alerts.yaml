# Example Prometheus rules, for rule_files or the spec of a PrometheusRule. docs/operations.md says what to do
# about each. The times suit a checkpoint every five minutes.
groups:
  - name: scrapelake
    rules:
      - alert: ScrapelakeDown
        expr: absent(flink_taskmanager_job_task_operator_scrapelake_secondsSinceLastCommit)
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: No scrapelake job is reporting.

      - alert: ScrapelakeNotCommitting
        expr: min by (job_name) (flink_taskmanager_job_task_operator_scrapelake_secondsSinceLastCommit) > 1800
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.job_name }} has committed nothing for {{ $value | humanizeDuration }}."

      - alert: ScrapelakeRestarting
        expr: max by (job_name) (increase(flink_jobmanager_job_numRestarts[30m])) > 3
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.job_name }} keeps restarting."

      - alert: ScrapelakeFallingBehind
        expr: avg by (job_name) (flink_taskmanager_job_task_idleTimeMsPerSecond{task_name=~"Source.*"}) < 100
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_name }} reads without rest, so input is likely piling up."

      - alert: ScrapelakeRejecting
        expr: |
          sum by (job_name, code) (increase(flink_taskmanager_job_task_operator_scrapelake_code_rejectedByCode[30m]))
            / on (job_name) group_left
          sum by (job_name) (increase(flink_taskmanager_job_task_operator_scrapelake_read[30m])) > 0.01
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_name }} rejects {{ $value | humanizePercentage }} of records as {{ $labels.code }}."

      - alert: ScrapelakeFieldDrifting
        expr: |
          sum by (job_name, field) (increase(flink_taskmanager_job_task_operator_scrapelake_field_rescuedByField[30m]))
            / on (job_name) group_left
          sum by (job_name) (increase(flink_taskmanager_job_task_operator_scrapelake_read[30m])) > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job_name }} rescues {{ $labels.field }} in {{ $value | humanizePercentage }} of records."
