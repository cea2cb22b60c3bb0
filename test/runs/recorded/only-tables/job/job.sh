# Nothing but the build log, which ends with kubectl's tables.
run_tests() { pytest -v tests; }
gather() { gather_tables; }
