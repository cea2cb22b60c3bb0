# pytest with a JUnit report. Only Events and the pods' table are kept, beside an audit log with no bodies.
audit_level=Metadata
run_tests() { pytest --junitxml="$ARTIFACTS/junit.xml" tests; }
gather() { kubectl get pods -A -o wide >"$ARTIFACTS/pods.txt"; kubectl get events -A >"$ARTIFACTS/events.txt"; gather_audit_log; }
