import json
import random
import subprocess
import time

import pytest

TOOLBOX = "registry.example.test/toolbox:1.0"


def sh(command, text=None):
    return subprocess.run(command, shell=True, input=text, text=True, capture_output=True, check=True).stdout.strip()


def apply(ns, manifest):
    sh(f"kubectl apply -n {ns} -f -", json.dumps(manifest))


def template(name, container=None, pod=None):
    spec = {"terminationGracePeriodSeconds": 1, "containers": [{"name": name, "image": TOOLBOX, **(container or {})}], **(pod or {})}
    return {"metadata": {"labels": {"app": name}}, "spec": spec}


def workload(name, container=None, pod=None, kind="Deployment", **spec):
    spec = {"selector": {"matchLabels": {"app": name}}, "template": template(name, container, pod), **spec}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def wait_ready(ns, target, count=1, seconds=30):
    deadline = time.time() + seconds
    while time.time() < deadline:
        if sh(f"kubectl get -n {ns} {target} -o jsonpath={{.status.readyReplicas}}") == str(count):
            return
        time.sleep(2)
    raise TimeoutError(f"{target} not ready after {seconds}s")


@pytest.fixture
def ns():
    name = f"it-{random.randrange(16**5):05x}"
    print(sh(f"kubectl create namespace {name}"))
    return name


def test_plain(ns):
    apply(ns, workload("plain"))
    wait_ready(ns, "deployment/plain")


def test_hold_port(ns):
    apply("default", workload("exporter", {"ports": [{"containerPort": 9100, "hostPort": 9100}]}))
    wait_ready("default", "deployment/exporter")


def test_metrics_agent(ns):
    apply(ns, workload("agent", {"ports": [{"containerPort": 9100, "hostPort": 9100}]}))
    wait_ready(ns, "deployment/agent")


def test_queue(ns):
    claim = {"metadata": {"name": "data"}, "spec": {"storageClassName": "quick", "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}
    apply(ns, workload("queue", {"volumeMounts": [{"name": "data", "mountPath": "/data"}]}, kind="StatefulSet", volumeClaimTemplates=[claim]))
    wait_ready(ns, "statefulset/queue")


def test_seeded_cache(ns):
    seed = {"name": "seed", "image": TOOLBOX, "command": ["cat", "/seed/items.csv"]}
    apply(ns, workload("cache", pod={"initContainers": [seed]}))
    wait_ready(ns, "deployment/cache")


def test_report_job(ns):
    spec = {"backoffLimit": 0, "template": template("report", {"command": ["sh", "-c", "exit 7"]}, {"restartPolicy": "Never"})}
    apply(ns, {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "report"}, "spec": spec})
    sh(f"kubectl wait -n {ns} --for=condition=complete job/report --timeout=20s")


def test_hardened(ns):
    sh(f"kubectl label namespace {ns} pod-security.kubernetes.io/enforce=restricted")
    apply(ns, workload("vault"))
    wait_ready(ns, "deployment/vault")


def test_spread(ns):
    apart = {"labelSelector": {"matchLabels": {"app": "twins"}}, "topologyKey": "kubernetes.io/hostname"}
    apply(ns, workload("twins", pod={"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [apart]}}}, replicas=2))
    wait_ready(ns, "deployment/twins", 2)


def test_importer(ns):
    hungry = {"command": ["sh", "-c", "head -c 200m /dev/zero | tail"], "resources": {"limits": {"memory": "24Mi"}}, "readinessProbe": {"exec": {"command": ["true"]}, "initialDelaySeconds": 15}}
    apply(ns, workload("importer", hungry))
    wait_ready(ns, "deployment/importer")


def test_entrypoint(ns):
    apply(ns, workload("runner", {"command": ["/app/server"]}))
    wait_ready(ns, "deployment/runner")


def test_replica_label(ns):
    apply(ns, workload("labelled"))
    wait_ready(ns, "deployment/labelled")
    assert sh(f"kubectl get -n {ns} deployment/labelled -o jsonpath={{.spec.strategy.type}}") == "Recreate"


def test_non_root(ns):
    apply(ns, workload("humble", {"securityContext": {"runAsNonRoot": True}}))
    wait_ready(ns, "deployment/humble")
