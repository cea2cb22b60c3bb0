# A shell script that writes its own small JUnit file. Of the cluster there are only `kubectl get` and `describe` tables in the build log.
run_tests() { bash hack/smoke.sh; }
gather() (
  set +e
  gather_tables
  set -x
  kubectl get deployments,daemonsets,statefulsets,services -A -o wide
  kubectl get endpointslices -A
  kubectl get pvc -A
  kubectl get storageclasses
  kubectl describe services -A
  kubectl describe pvc -A
  true
)
