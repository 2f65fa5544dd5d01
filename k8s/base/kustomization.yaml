# Apply an overlay, not this base: see docs/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
  - ingest.yaml
  - compaction.yaml
# The ConfigMap's name ends in a hash of the schema, so a new schema is an upgrade of the job.
configMapGenerator:
  - name: scrapelake-schema
    files:
      - schema.avsc
configurations:
  - references.yaml
