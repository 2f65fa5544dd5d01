# Compaction needs the bucket, but none of the job's rights in Kubernetes.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: scrapelake-compact
automountServiceAccountToken: false
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: scrapelake-compact
spec:
  # Partitions are UTC dates: by now yesterday's has had its last files.
  schedule: "30 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A compaction that was cut short is completed or undone by the next.
      backoffLimit: 2
      template:
        spec:
          serviceAccountName: scrapelake-compact
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 9999
            runAsGroup: 9999
            fsGroup: 9999
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: compact
              image: scrapelake
              command: [/opt/scrapelake/scrapelake]
              # The overlay adds the dataset.
              args: [compact]
              env:
                - name: JAVA_OPTS
                  value: -XX:MaxRAMPercentage=60
              resources:
                requests:
                  cpu: "2"
                  memory: 4Gi
                limits:
                  memory: 4Gi
              securityContext:
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
