# Go tests under gotestsum. Failed tests keep their namespaces. `kubectl cluster-info dump` and the nodes' journals; no audit log.
run_tests() { gotestsum --format testname --junitfile "$ARTIFACTS/junit.xml" --jsonfile "$ARTIFACTS/test-log.json" -- -count=1 -timeout=360s ./test/cluster; }
gather() {
  for node in "${nodes[@]}"; do
    mkdir -p "$ARTIFACTS/logs/$node"
    on-node "$node" journalctl --no-pager >"$ARTIFACTS/logs/$node/journal.log" || true
  done
  timeout 150 kubectl cluster-info dump -A --output-directory "$ARTIFACTS/cluster-info" >/dev/null || true
}
