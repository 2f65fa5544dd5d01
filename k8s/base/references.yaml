# Tells Kustomize where a FlinkDeployment names its image and other resources.
images:
  - kind: FlinkDeployment
    path: spec/image
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - kind: FlinkDeployment
        path: spec/podTemplate/spec/volumes/configMap/name
  - kind: ServiceAccount
    fieldSpecs:
      - kind: FlinkDeployment
        path: spec/serviceAccount
