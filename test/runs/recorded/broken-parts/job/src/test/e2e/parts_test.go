package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.test/shop/framework"
)

func run(t *testing.T, command, input string) {
	t.Helper()
	if _, err := framework.Try(command, strings.ReplaceAll(input, "\t", " ")); err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, command, want string) {
	t.Helper()
	for deadline := time.Now().Add(35 * time.Second); time.Now().Before(deadline); time.Sleep(2 * time.Second) {
		if got, _ := framework.Try(command, ""); got == want {
			return
		}
	}
	t.Fatal("context deadline exceeded")
}

func deploy(t *testing.T, ns, name, container, pod string) {
	t.Helper()
	run(t, "kubectl create namespace "+ns, "")
	run(t, "kubectl apply -f - -n "+ns, framework.Deployment(name, framework.Toolbox, container, pod))
	await(t, fmt.Sprintf("kubectl get -n %s deployment/%s -o jsonpath='{.status.readyReplicas}'", ns, name), "1")
}

func TestWarmUp(t *testing.T) { deploy(t, "warm", "keeper", "", "") }

func TestBudget(t *testing.T) {
	run(t, "kubectl create pdb -n warm keep-one --selector=app=keeper --min-available=1", "")
	time.Sleep(2 * time.Second)
}

func TestDrain(t *testing.T) {
	t.Cleanup(func() { run(t, "kubectl uncordon worker", "") })
	run(t, "kubectl drain worker --ignore-daemonsets --timeout=20s", "")
}

func TestSchedulerConfig(t *testing.T) {
	run(t, "on-node control-plane sed -i 's/- --leader-elect=true/- --policy-config-file=none/' /etc/kubernetes/manifests/kube-scheduler.yaml", "")
	time.Sleep(25 * time.Second)
}

func TestBanner(t *testing.T) { deploy(t, "banner", "banner", "", "") }

func TestSchedulerDefaults(t *testing.T) {
	run(t, "on-node control-plane sed -i 's/- --policy-config-file=none/- --leader-elect=false/' /etc/kubernetes/manifests/kube-scheduler.yaml", "")
	time.Sleep(30 * time.Second)
}

func TestPluginUpgrade(t *testing.T) {
	run(t, `on-node worker sh -c 'sed -i s/host-local/host-locale/ /etc/cni/net.d/*'`, "")
	time.Sleep(3 * time.Second)
}

func TestCheckout(t *testing.T) { deploy(t, "checkout", "till", "", "") }

func TestPluginRollback(t *testing.T) {
	run(t, `on-node worker sh -c 'sed -i s/host-locale/host-local/ /etc/cni/net.d/*'`, "")
	time.Sleep(15 * time.Second)
}

func TestRounding(t *testing.T) { t.Errorf("total = %d cents, want %d", 1999, 2000) }

func TestRuntimeConfig(t *testing.T) {
	run(t, `on-node worker sh -c 'echo "[plugins" >>/etc/containerd/config.toml; systemctl restart --no-block containerd'`, "")
	time.Sleep(45 * time.Second)
}

func TestReceipts(t *testing.T) { deploy(t, "receipts", "printer", "", "") }
