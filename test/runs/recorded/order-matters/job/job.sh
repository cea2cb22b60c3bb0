# Tests fail both before and after a fault in the same object. The audit log has no bodies.
audit_level=Metadata
run_tests() { gotestsum --format testname --jsonfile "$ARTIFACTS/tests.json" -- -count=1 ./test/e2e; }
gather() { gather_objects json; gather_audit_log; gather_node_logs; }
