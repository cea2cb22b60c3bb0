# Parallel Go tests under gotestsum, with `kubectl cluster-info dump` alone.
run_tests() { gotestsum --format standard-verbose --junitfile "$ARTIFACTS/junit.xml" -- -count=1 -parallel=8 ./test/e2e; }
gather() { gather_cluster_info >/dev/null; }
