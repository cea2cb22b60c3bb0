package tenancy

import (
	"strings"
	"testing"
	"time"
)

const keepFailed = false

const scan = `command: [sh, -c, "until kubectl get nodes; do sleep 2; done"]`

func TestInventoryFirstScan(t *testing.T) {
	apply(t, "shop-system", job("scan-1", scan, "serviceAccountName: inventory"))
	if !completed(long, "shop-system", "scan-1") {
		t.Fatal("scan did not finish")
	}
}

func TestScaleOut(t *testing.T) {
	ns := namespace(t, "tenant")
	sh(t, "kubectl create quota -n "+ns+" starter-plan --hard=pods=2")
	eventually(5*time.Second, field(ns, "resourcequota/starter-plan", ".status.hard.pods"), "2")
	apply(t, ns, deployment("storefront", 3, "", ""))
	if !ready(short, ns, "storefront", 3) {
		t.Fatal("timed out waiting for 3 ready replicas")
	}
}

func TestPrivilegedPodIsRejected(t *testing.T) {
	ns := namespace(t, "tenant")
	sh(t, "kubectl label namespace "+ns+" pod-security.kubernetes.io/enforce=restricted")
	time.Sleep(time.Second)
	out, err := try("kubectl run root-shell --privileged -n "+ns+" --image="+image, "")
	if err == nil || !strings.Contains(out, "PodSecurity") {
		t.Fatalf("want a refusal, got %q", out)
	}
}

func TestLogShipper(t *testing.T) {
	ns := namespace(t, "tenant")
	sh(t, "kubectl label namespace "+ns+" pod-security.kubernetes.io/enforce=baseline")
	time.Sleep(time.Second)
	apply(t, ns, deployment("shipper", 1, "volumeMounts: [{name: logs, mountPath: /logs, readOnly: true}]", "volumes: [{name: logs, hostPath: {path: /var/log}}]"))
	if !ready(short, ns, "shipper", 1) {
		t.Fatal("context deadline exceeded")
	}
}

func TestScratchSpaceRules(t *testing.T) {
	ns := namespace(t, "tenant")
	apply(t, ns, `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: bounded-scratch}, spec: {failurePolicy: Fail,
		matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]},
		validations: [{expression: "!has(object.spec.volumes) || object.spec.volumes.all(v, !has(v.emptyDir) || has(v.emptyDir.sizeLimit))", message: "emptyDir volumes need a sizeLimit"}]}}`)
	apply(t, ns, `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: bounded-scratch}, spec: {policyName: bounded-scratch, validationActions: [Deny]}}`)
	time.Sleep(2 * time.Second)
	apply(t, ns, deployment("tidy", 1, "", "volumes: [{name: scratch, emptyDir: {sizeLimit: 10Mi}}]"))
	if !ready(long, ns, "tidy", 1) {
		t.Fatal("a compliant workload did not start")
	}
}

func TestInvoiceRun(t *testing.T) {
	ns := namespace(t, "billing")
	sh(t, "kubectl create serviceaccount -n "+ns+" invoices")
	apply(t, ns, job("monthly", "command: [echo, sent]", "serviceAccountName: invoice-runner"))
	if !completed(short, ns, "monthly") {
		t.Fatalf("job %s/monthly did not complete within %s", ns, short)
	}
}

func TestPlanNames(t *testing.T) {
	ns := namespace(t, "billing")
	sh(t, "kubectl create configmap -n "+ns+" plans --from-literal=names=starter,team,enterprise,")
	plans := strings.Split(sh(t, field(ns, "configmap/plans", ".data.names")), ",")
	if len(plans) != 3 {
		t.Errorf("got %d plans %q, want 3", len(plans), plans)
	}
}

func TestUninstallRemovesBindings(t *testing.T) {
	sh(t, "kubectl create clusterrolebinding shop-preview --clusterrole=view --user=preview")
	sh(t, "kubectl label clusterrolebinding shop-preview app.kubernetes.io/part-of=shop")
	sh(t, "kubectl delete clusterrolebinding -l app.kubernetes.io/part-of=shop")
	if _, err := try("kubectl get clusterrolebinding shop-preview", ""); err == nil {
		t.Fatal("the binding is still there")
	}
}

func TestThumbnails(t *testing.T) {
	ns := namespace(t, "media")
	apply(t, ns, deployment("thumbnailer", 1, "volumeMounts: [{name: work, mountPath: /work}]", "volumes: [{name: work, emptyDir: {}}]"))
	if !ready(short, ns, "thumbnailer", 1) {
		t.Fatal("timed out waiting for the condition")
	}
}

func TestLargeReport(t *testing.T) {
	ns := namespace(t, "tenant")
	apply(t, ns, `{apiVersion: v1, kind: LimitRange, metadata: {name: tenant-defaults}, spec: {limits: [{type: Container, max: {memory: 128Mi}}]}}`)
	time.Sleep(time.Second)
	apply(t, ns, job("report", "command: [echo, done], resources: {limits: {memory: 256Mi}}", ""))
	if !completed(short, ns, "report") {
		t.Fatal("no report was produced")
	}
}

func TestInventoryRefresh(t *testing.T) {
	t.Cleanup(func() { try("kubectl delete job -n shop-system scan-2 --wait=false", "") })
	apply(t, "shop-system", job("scan-2", scan, "serviceAccountName: inventory"))
	if !completed(short, "shop-system", "scan-2") {
		t.Fatal("scan did not finish")
	}
}

func TestCatalogImport(t *testing.T) {
	t.Parallel()
	ns := namespace(t, "import")
	sh(t, "kubectl label namespace "+ns+" shop.example.test/preview=true")
	apply(t, ns, job("load", `command: [sleep, "18"]`, ""))
	if !completed(long, ns, "load") {
		t.Fatal("import never finished")
	}
}

func TestPreviewSweeper(t *testing.T) {
	t.Parallel()
	ns := namespace(t, "preview")
	sh(t, "kubectl label namespace "+ns+" shop.example.test/preview=true")
	time.Sleep(5 * time.Second)
	sh(t, "kubectl delete namespace -l shop.example.test/preview=true --wait=false")
	if phase, _ := try(field(ns, "namespace/"+ns, ".status.phase"), ""); phase == "Active" {
		t.Fatal("the preview was not swept")
	}
}
