# Specs meddle with a service that later ones use.
run_tests() { ginkgo -v --no-color --junit-report=junit.xml --output-dir="$ARTIFACTS" ./test/e2e; }
gather() { gather_objects yaml; gather_audit_log; }
