# Tests that break the cluster's own parts, under `go test -json`, with node logs and YAML dumps.
run_tests() { go test -json -count=1 -timeout=600s ./test/e2e >"$ARTIFACTS/go-test.json"; }
gather() { gather_node_logs; gather_objects yaml; }
