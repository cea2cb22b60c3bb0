# The audit log has no bodies, every namespace is deleted, and nothing is dumped.
audit_level=Metadata
run_tests() { ginkgo --no-color --junit-report=junit.xml --output-dir="$ARTIFACTS" ./test/e2e; }
gather() { gather_node_logs; gather_audit_log; }
