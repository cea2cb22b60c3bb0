package cluster

import (
	"testing"
	"time"
)

const keepFailed = true

func TestWorkloadOutlivesKubeletRestart(t *testing.T) {
	ns := namespace(t, "restart")
	apply(t, ns, deployment("web", 1, "", ""))
	if !ready(long, ns, "web", 1) {
		t.Fatal("web did not start")
	}
	sh(t, "on-node worker systemctl restart kubelet")
	time.Sleep(3 * time.Second)
	apply(t, ns, job("after", "command: [echo, ok]", ""))
	if !completed(long, ns, "after") {
		t.Fatal("the node takes no work after the restart")
	}
}

func TestGatewayStarts(t *testing.T) {
	ns := namespace(t, "edge")
	apply(t, ns, deployment("gateway", 1, "command: [/usr/local/bin/shop-gateway, --port=8080]", ""))
	if !ready(short, ns, "gateway", 1) {
		t.Fatal("deployment never became ready")
	}
}

func TestHardenedProfile(t *testing.T) {
	ns := namespace(t, "hardened")
	apply(t, ns, deployment("api", 1, "securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false}", ""))
	if !ready(short, ns, "api", 1) {
		t.Fatal("want 1 ready replica, got 0")
	}
}

func TestImageCache(t *testing.T) {
	ns := namespace(t, "media")
	apply(t, ns, deployment("cache", 1, "volumeMounts: [{name: fast-disk, mountPath: /cache}]", "volumes: [{name: fast-disk, hostPath: {path: /mnt/disks/ssd0, type: Directory}}]"))
	if !ready(short, ns, "cache", 1) {
		t.Fatal("context deadline exceeded")
	}
}

func TestOrdersReachStock(t *testing.T) {
	ns := namespace(t, "orders")
	apply(t, ns, deployment("stock", 1, `command: [sh, -c, "echo ok >/tmp/index.html; exec httpd -f -p 8080 -h /tmp"]`, ""))
	sh(t, "kubectl expose -n "+ns+" deployment/stock --port=8080")
	if !ready(long, ns, "stock", 1) {
		t.Fatal("stock did not start")
	}
	apply(t, ns, job("client", `command: [wget, -O-, "http://stock.`+ns+`.svc.cluster.local.:8080/"]`,
		`dnsConfig: {options: [{name: timeout, value: "1"}, {name: attempts, value: "1"}]}`))
	if !completed(short, ns, "client") {
		t.Fatal("the client got no stock level")
	}
}

func TestNodeMaintenance(t *testing.T) {
	ns := namespace(t, "maintenance")
	apply(t, ns, deployment("ledger", 1, "", ""))
	if !ready(long, ns, "ledger", 1) {
		t.Fatal("ledger did not start")
	}
	sh(t, "kubectl create pdb -n "+ns+" ledger --selector=app=ledger --min-available=1")
	time.Sleep(time.Second)
	t.Cleanup(func() {
		try("kubectl uncordon worker", "")
		time.Sleep(time.Second)
	})
	sh(t, "kubectl drain worker --ignore-daemonsets --pod-selector=app=ledger --timeout=15s")
}

func TestNodeCount(t *testing.T) {
	// Counts the header line too.
	if got := sh(t, "kubectl get nodes | wc -l"); got != "2" {
		t.Errorf("line count = %s, want 2", got)
	}
}

func TestBinPackingFlagIsApplied(t *testing.T) {
	sh(t, `on-node control-plane sh -c 'sed "/^    - kube-scheduler$/a\\    - --policy-config-file=/etc/kubernetes/binpack.json" /etc/kubernetes/manifests/kube-scheduler.yaml >/etc/kubernetes/next.yaml && mv /etc/kubernetes/next.yaml /etc/kubernetes/manifests/kube-scheduler.yaml'`)
	sh(t, "on-node control-plane grep -q binpack.json /etc/kubernetes/manifests/kube-scheduler.yaml")
	// Give the kubelet time to pick it up.
	eventually(20*time.Second, "kubectl get pod -n kube-system kube-scheduler-control-plane -o yaml | grep -c binpack.json", "1")
	time.Sleep(4 * time.Second)
}

func TestBatchWorkers(t *testing.T) {
	ns := namespace(t, "batch")
	apply(t, ns, deployment("crunch", 2, "", ""))
	if !ready(short, ns, "crunch", 2) {
		t.Fatal("timed out waiting for the condition")
	}
}

func TestRuntimeShutsDownCleanly(t *testing.T) {
	sh(t, "on-node worker systemctl stop containerd")
	if state := sh(t, "on-node worker systemctl show -P ActiveState containerd"); state == "active" {
		t.Fatalf("state = %s", state)
	}
	time.Sleep(2 * time.Second)
}

func TestNodeDiagnostics(t *testing.T) {
	ns := namespace(t, "diagnostics")
	apply(t, ns, job("collect", "command: [uname, -a]", "nodeName: worker"))
	if !completed(long, ns, "collect") {
		t.Fatalf("no diagnostics after %s", long)
	}
}

func TestRetryIntervalSetting(t *testing.T) {
	if _, err := time.ParseDuration("30"); err != nil {
		t.Fatalf("reading retryInterval: %v", err)
	}
}
