<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="pytest" tests="3" failures="1" time="353.0" timestamp="2022-08-07T17:30:00">
  <testcase name="test_first_install" classname="tests.test_persistence" time="48.2"></testcase>
  <testcase name="test_page_is_saved" classname="tests.test_persistence" time="3.1"></testcase>
  <testcase name="test_restart_keeps_pages" classname="tests.test_persistence" time="301.7">
    <failure message="subprocess.CalledProcessError: Command '['kubectl', '-n', 'wiki', 'rollout', 'status', 'deployment/wiki', '--timeout=300s']' returned non-zero exit status 1.">def test_restart_keeps_pages(kubectl):
        kubectl("rollout", "restart", "deployment/wiki")
&gt;       kubectl("rollout", "status", "deployment/wiki", "--timeout=300s")

tests/test_persistence.py:38: 
_ _ _ _ _ _ _ _
E           subprocess.CalledProcessError: Command '['kubectl', '-n', 'wiki', 'rollout', 'status', 'deployment/wiki', '--timeout=300s']' returned non-zero exit status 1.

/usr/lib/python3.10/subprocess.py:524: CalledProcessError</failure>
    <system-out>Waiting for deployment "wiki" rollout to finish: 1 old replicas are pending termination...
error: timed out waiting for the condition</system-out></testcase>
</testsuite>
</testsuites>
