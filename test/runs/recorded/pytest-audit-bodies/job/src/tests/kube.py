"""Drives the cluster through kubectl."""
import json
import os
import pathlib
import subprocess
import time

IMAGE = "registry.example.test/toolbox:1.0"


def run(*command, stdin=None):
    return subprocess.run(command, input=stdin, capture_output=True, text=True)


def kubectl(*args, stdin=None):
    done = run("kubectl", *args, stdin=stdin)
    if done.returncode:
        raise RuntimeError(done.stderr.strip())
    return done.stdout


def get(ns, what):
    return json.loads(kubectl("get", "-n", ns, what, "-o", "json"))


def apply(ns, api_version, kind, name, metadata=None, **fields):
    body = {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **(metadata or {})}, **fields}
    print(kubectl("apply", "-n", ns, "-f", "-", stdin=json.dumps(body)).strip())


def deploy(ns, name, pod=None, **container):
    spec = {"terminationGracePeriodSeconds": 1, "containers": [{"name": name, "image": IMAGE, **container}], **(pod or {})}
    labels = {"app": name}
    apply(ns, "apps/v1", "Deployment", name, spec={"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": spec}})


def wait_until(check, timeout=15):
    end = time.monotonic() + timeout
    while time.monotonic() < end:
        if check():
            return
        time.sleep(1)
    raise TimeoutError(f"condition not met within {timeout}s")


def wait_ready(ns, name, timeout=15):
    wait_until(lambda: get(ns, f"deployment/{name}").get("status", {}).get("readyReplicas") == 1, timeout)


def most_of_a_node():
    cpu = get("default", "node/worker")["status"]["allocatable"]["cpu"]
    millis = int(cpu[:-1]) if cpu.endswith("m") else int(cpu) * 1000
    return {"requests": {"cpu": f"{millis * 6 // 10}m"}}


def save_logs_and_delete(ns):
    try:
        for pod in get(ns, "pods")["items"]:
            name = pod["metadata"]["name"]
            for container in pod["spec"]["containers"]:
                text = run("kubectl", "logs", "-n", ns, name, "-c", container["name"], "--timestamps").stdout
                if text:
                    folder = pathlib.Path(os.environ["ARTIFACTS"], "pod-logs", ns, name)
                    folder.mkdir(parents=True, exist_ok=True)
                    (folder / f"{container['name']}.log").write_text(text)
    finally:
        run("kubectl", "delete", "namespace", ns, "--wait=false")
