<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="tests.test_e2e" tests="2" failures="1" errors="0" time="340" timestamp="2024-06-24T05:55:20">
<testcase name="test_fixtures_install" classname="tests.test_e2e" time="40.0"/>
<testcase name="test_shim_installs" classname="tests.test_e2e" time="300.0"><failure message="TimeoutError: node birch-worker did not return to Ready">tests/test_e2e.py:74: in test_shim_installs
    scenario.run()
E   TimeoutError: node birch-worker did not return to Ready</failure></testcase>
</testsuite>
</testsuites>
