# pytest. Every namespace is deleted, after its pods' logs are saved. The audit log has bodies.
audit_level=RequestResponse
run_tests() { python3 -m pytest -v --tb=short --color=no -p no:cacheprovider -o junit_logging=system-out --junitxml="$ARTIFACTS/junit.xml" tests; }
gather() {
  gather_audit_log || true
  for component in kube-apiserver kube-controller-manager kube-scheduler etcd; do
    local folder=$ARTIFACTS/pod-logs/kube-system/$component-control-plane
    mkdir -p "$folder"
    timeout 20 kubectl logs -n kube-system "$component-control-plane" --timestamps >"$folder/$component.log" || true
  done
}
