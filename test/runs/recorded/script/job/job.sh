# A shell script is the whole test. Only its log is kept, with short tables.
run_tests() { bash hack/e2e.sh; }
gather() { kubectl get pods -A; kubectl get events -n orders; }
