import time

import pytest

from kube import apply, deploy, get, kubectl, most_of_a_node, run, wait_ready, wait_until

SERVE = ["sh", "-c", "echo ok >/tmp/index.html; echo listening on :8080; exec httpd -f -p 8080 -h /tmp"]
PROBE = {"tcpSocket": {"port": 8080}, "periodSeconds": 1}


def test_shared_services_are_up(shared):
    wait_ready(shared, "price-cache")


def test_payment_worker(ns):
    script = 'echo starting payment worker; [ -n "$QUEUE_URL" ] || { echo "FATAL: QUEUE_URL is not set" >&2; exit 2; }; exec httpd -f -p 8080'
    deploy(ns, "payments", command=["sh", "-c", script], env=[{"name": "QUEUE_URI", "value": "amqp://queue"}], readinessProbe=PROBE)
    wait_ready(ns, "payments")


def test_quota_refuses_a_second_service(ns):
    kubectl("create", "quota", "-n", ns, "small", "--hard=services=1")
    wait_until(lambda: get(ns, "resourcequota/small").get("status", {}).get("used"))
    kubectl("create", "service", "clusterip", "-n", ns, "first", "--tcp=80")
    with pytest.raises(RuntimeError, match="quota"):
        kubectl("create", "service", "clusterip", "-n", ns, "second", "--tcp=80")


def test_reviews_answer(ns):
    deploy(ns, "reviews", command=SERVE, ports=[{"containerPort": 8080}], readinessProbe=PROBE)
    apply(ns, "v1", "Service", "reviews", spec={"selector": {"app": "reviews"}, "ports": [{"port": 80, "targetPort": 3000}]})
    wait_ready(ns, "reviews", 25)
    url = f"http://{get(ns, 'service/reviews')['spec']['clusterIP']}/"
    for _ in range(6):
        time.sleep(1)
        answer = run("on-node", "worker", "timeout", "2", "busybox", "wget", "-q", "-O-", url)
        if answer.returncode == 0:
            return
    pytest.fail(f"GET {url} failed: {answer.stderr.strip()}")


def test_credentials_can_be_revoked(shared):
    kubectl("create", "secret", "generic", "-n", shared, "old-api-key", "--from-literal=key=example")
    kubectl("delete", "secrets", "-n", shared, "--all")
    assert get(shared, "secrets")["items"] == []


def test_ingress_controller_installs(ns):
    apply(ns, "v1", "Service", "ingress-admission", spec={"selector": {"app": "ingress"}, "ports": [{"port": 443}]})
    apply(ns, "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "ingress-admission", webhooks=[{
        "name": "validate.ingress.example.test", "sideEffects": "None", "admissionReviewVersions": ["v1"], "timeoutSeconds": 2,
        "clientConfig": {"service": {"namespace": ns, "name": "ingress-admission"}},
        "rules": [{"operations": ["CREATE"], "apiGroups": ["networking.k8s.io"], "apiVersions": ["v1"], "resources": ["ingresses"]}],
    }])
    deploy(ns, "ingress", command=SERVE)
    wait_ready(ns, "ingress", 25)


def test_image_tagging(ns):
    deploy(ns, "tagger", pod={"nodeSelector": {"accelerator": "gpu"}})
    wait_ready(ns, "tagger")


def test_discount_total(ns):
    kubectl("create", "configmap", "-n", ns, "discounts", "--from-literal=spring=0.1", "--from-literal=member=0.2")
    total = sum(float(value) for value in get(ns, "configmap/discounts")["data"].values())
    assert total == 0.3


def test_order_confirmation_mail(shared):
    deploy(shared, "mailer", envFrom=[{"secretRef": {"name": "smtp-login"}}])
    try:
        wait_ready(shared, "mailer")
    finally:
        run("kubectl", "delete", "deployment", "-n", shared, "mailer", "--wait=false")


def test_public_route(ns):
    kubectl("create", "service", "clusterip", "-n", ns, "web", "--tcp=80")
    created = run("kubectl", "create", "ingress", "-n", ns, "web", "--rule=shop.example.test/*=web:80").returncode == 0
    assert created, "could not publish the shop"


def test_unpublish(ns):
    apply(ns, "v1", "Service", "storefront", metadata={"finalizers": ["shop.example.test/release-address"]}, spec={"ports": [{"port": 80}]})
    try:
        kubectl("delete", "service", "-n", ns, "storefront", "--timeout=15s")
    finally:
        run("kubectl", "patch", "service", "-n", ns, "storefront", "--type=merge", "-p", '{"metadata":{"finalizers":null}}')


def test_flash_sale_gets_capacity(shared):
    apply(shared, "scheduling.k8s.io/v1", "PriorityClass", "sale-critical", value=100000)
    time.sleep(1)
    deploy(shared, "flash-sale", pod={"priorityClassName": "sale-critical"}, resources=most_of_a_node())
    wait_ready(shared, "flash-sale", 25)


def test_prices_come_from_the_cache(shared):
    wait_ready(shared, "price-cache")


def test_previous_release_still_runs(ns):
    deploy(ns, "web", image="registry.example.test/shop/web:1.9.12")
    wait_ready(ns, "web")


def test_service_owner(ns):
    apply(ns, "v1", "ConfigMap", "about", data={"team": "storefront"})
    assert get(ns, "configmap/about")["data"]["owner"] == "storefront"
