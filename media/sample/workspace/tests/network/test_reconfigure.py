"""Made-up tests that reconfigure a cluster's network. They belong to Inquest's sample run."""

from cluster import reconfigure, wait_for_flag, wait_until_settled

SETTLE_TIMEOUT = 240


def test_pods_reach_each_other(cluster):
    first, second = cluster.start_pods("echo", count=2)
    assert first.can_reach(second)


def test_widen_service_range(cluster):
    reconfigure(cluster, service_cidr="10.64.0.0/22")
    wait_for_flag(cluster, "--service-cluster-ip-range=10.64.0.0/22")


def test_extra_certificate_names(cluster):
    reconfigure(cluster, extra_names=["api.example.test"])
    wait_until_settled(cluster, timeout=900)
    assert "api.example.test" in cluster.certificate_names()


def test_toggle_metrics(cluster):
    reconfigure(cluster, metrics=False)
    wait_until_settled(cluster, timeout=SETTLE_TIMEOUT)
    assert not cluster.has_api("metrics.k8s.io")
