# Takes a savepoint of the running job, each time: kubectl create -n scrapelake -f k8s/savepoint.yaml
apiVersion: flink.apache.org/v1beta1
kind: FlinkStateSnapshot
metadata:
  generateName: scrapelake-
spec:
  jobReference:
    kind: FlinkDeployment
    name: scrapelake
  backoffLimit: 2
  savepoint:
    formatType: CANONICAL
    # Otherwise deleting this resource deletes the savepoint.
    disposeOnDelete: false
