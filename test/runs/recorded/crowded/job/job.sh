# Specs crowd each other out. Namespaces are deleted, and only `kubectl` tables and the audit log are kept.
run_tests() { ginkgo -v --no-color --json-report=report.json --output-dir="$ARTIFACTS" ./test/e2e; }
gather() { gather_audit_log; gather_node_logs; gather_tables; }
