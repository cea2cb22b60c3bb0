import uuid

import pytest

from kube import deploy, kubectl, most_of_a_node, save_logs_and_delete, wait_ready


@pytest.fixture
def ns():
    name = f"it-{uuid.uuid4().hex[:6]}"
    print(kubectl("create", "namespace", name).strip())
    yield name
    save_logs_and_delete(name)


@pytest.fixture(scope="session")
def shared():
    """What is too slow to set up for every test."""
    name = "it-shared"
    kubectl("create", "namespace", name)
    kubectl("create", "secret", "generic", "-n", name, "smtp-login", "--from-literal=SMTP_USER=shop")
    deploy(name, "price-cache", resources=most_of_a_node())
    wait_ready(name, "price-cache", 40)
    yield name
    save_logs_and_delete(name)
