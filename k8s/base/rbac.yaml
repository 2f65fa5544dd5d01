apiVersion: v1
kind: ServiceAccount
metadata:
  name: scrapelake
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: scrapelake
rules:
  # The JobManager starts the TaskManagers' pods, and keeps its leader election in ConfigMaps.
  - apiGroups: [""]
    resources: [pods, configmaps]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  # Its own Deployment owns those pods, and is removed when the cluster shuts down.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, delete]
  - apiGroups: [apps]
    resources: [deployments/finalizers]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: scrapelake
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: scrapelake
subjects:
  - kind: ServiceAccount
    name: scrapelake
