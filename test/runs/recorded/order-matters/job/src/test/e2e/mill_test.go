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
	for deadline := time.Now().Add(14 * time.Second); time.Now().Before(deadline); time.Sleep(2 * time.Second) {
		if got, _ := framework.Try(command, ""); got == want {
			return
		}
	}
	t.Fatalf("timed out waiting for %q from: %s", want, command)
}

func deploy(t *testing.T, ns, name, container, pod string) {
	t.Helper()
	run(t, "kubectl create namespace "+ns, "")
	run(t, "kubectl apply -f - -n "+ns, framework.Deployment(name, framework.Toolbox, container, pod))
	await(t, fmt.Sprintf("kubectl get -n %s deployment/%s -o jsonpath='{.status.readyReplicas}'", ns, name), "1")
}

func dial(t *testing.T, service string, port int) {
	t.Helper()
	address, _ := framework.Field("mill", "service/"+service, "{.spec.clusterIP}")()
	if _, err := framework.Try(fmt.Sprintf("on-node worker timeout 2 bash -c '</dev/tcp/%s/%d'", address, port), ""); err != nil {
		t.Fatalf("cannot connect to %s:%d: %v", address, port, err)
	}
}

func TestSetUp(t *testing.T) {
	run(t, "kubectl label node worker grain=fine && kubectl create namespace mill", "")
	for _, name := range []string{"sieve", "wheel", "chute"} {
		run(t, "kubectl apply -f - -n mill", framework.Deployment(name, framework.Toolbox, "command: [httpd, -f, -p, '8080']", ""))
		run(t, "kubectl expose -n mill --port=80 --target-port=8080 deployment/"+name, "")
	}
	run(t, "kubectl run -n mill miller --image="+framework.Toolbox+" && kubectl wait -n mill --for=condition=Ready pod --all --timeout=60s && sleep 3", "")
}
func TestSieveAdminPort(t *testing.T) { dial(t, "sieve", 81) }
func TestSieveDown(t *testing.T)      { run(t, "kubectl scale -n mill deployment/sieve --replicas=0 && sleep 4", "") }
func TestWheelPort(t *testing.T)      { dial(t, "wheel", 80) }
func TestSievePort(t *testing.T)      { dial(t, "sieve", 80) }
func TestChuteTwoReplicas(t *testing.T) {
	await(t, "kubectl get -n mill deployment/chute -o jsonpath='{.status.readyReplicas}'", "2")
}
func TestChuteCanary(t *testing.T) {
	run(t, "kubectl set image -n mill deployment/chute chute=registry.example.test/toolbox:canary && sleep 3", "")
}
func TestChuteUpdated(t *testing.T) { run(t, "kubectl rollout status -n mill deployment/chute --timeout=10s", "") }
func TestSweep(t *testing.T)        { run(t, "kubectl delete pod -n mill miller --grace-period=1", "") }
func TestMillerLogs(t *testing.T)   { run(t, "kubectl logs -n mill miller", "") }
func TestUnlabel(t *testing.T)      { run(t, "kubectl label node worker grain- && sleep 1", "") }
func TestFineGrain(t *testing.T)    { deploy(t, "fine", "grinder", "", "nodeSelector: {grain: fine}") }
func TestKubeletOff(t *testing.T)   { run(t, "on-node worker systemctl stop kubelet && sleep 2", "") }
func TestWheelLogs(t *testing.T)    { run(t, "kubectl logs -n mill deployment/wheel", "") }
func TestLateShift(t *testing.T)    { deploy(t, "late", "shift", "", "") }
