# Every spec passes, and most provoke a fault on purpose. Some leave it behind.
run_tests() { ginkgo -v --no-color --junit-report=junit.xml --output-dir="$ARTIFACTS" ./test/e2e; }
gather() { gather_objects json; gather_node_logs; gather_audit_log; gather_tables; }
