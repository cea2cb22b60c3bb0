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


def wait_ready(ns, target, count=1, seconds=20):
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


def test_shared_settings():
    sh("kubectl create configmap yard-settings --from-literal=mode=fast")


def test_tidy_configmaps():
    sh("kubectl delete configmap yard-settings")


def test_version():
    sh("kubectl version")


def test_crane():
    apply("default", workload("crane", {"envFrom": [{"configMapRef": {"name": "yard-settings"}}]}))
    wait_ready("default", "deployment/crane")


def test_cordon_flag():
    sh("kubectl cordon worker")


def test_label_count(ns):
    assert len(json.loads(sh(f"kubectl get namespace {ns} -o json"))["metadata"]["labels"]) == 3


def test_forklift(ns):
    apply(ns, workload("forklift"))
    wait_ready(ns, "deployment/forklift")


def test_uncordon_flag():
    sh("kubectl uncordon worker")


def test_guard_registers():
    hook = {"name": "gate.yard.example.test", "sideEffects": "None", "admissionReviewVersions": ["v1"], "timeoutSeconds": 1, "clientConfig": {"url": "https://192.0.2.1:9/check"},
            "rules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["secrets"]}]}
    apply("default", {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration", "metadata": {"name": "gate"}, "webhooks": [hook]})
    time.sleep(2)


def test_store_key(ns):
    sh(f"kubectl create secret generic -n {ns} key --from-literal=a=b")


def test_host_folder(ns):
    volume = {"name": "docks", "hostPath": {"path": "/srv/docks", "type": "Directory"}}
    apply(ns, workload("docker", {"volumeMounts": [{"name": "docks", "mountPath": "/d"}]}, {"volumes": [volume]}))
    wait_ready(ns, "deployment/docker")


def test_controller_downtime():
    sh("on-node control-plane mv /etc/kubernetes/manifests/kube-controller-manager.yaml /root")
    time.sleep(12)


def test_tally(ns):
    apply(ns, workload("tally"))
    wait_ready(ns, "deployment/tally", seconds=25)
