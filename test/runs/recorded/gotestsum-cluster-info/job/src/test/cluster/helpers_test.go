package cluster

import (
	"fmt"
	"math/rand"
	"os/exec"
	"strings"
	"testing"
	"time"
)

const (
	image = "registry.example.test/toolbox:1.0"
	short = 15 * time.Second
	long  = 25 * time.Second
)

func try(command, input string) (string, error) {
	cmd := exec.Command("bash", "-c", command)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func sh(t *testing.T, command string) string {
	t.Helper()
	t.Log("running: " + command)
	out, err := try(command, "")
	if err != nil {
		t.Fatalf("command failed: %v: %s", err, out)
	}
	return out
}

func apply(t *testing.T, ns, manifest string) {
	t.Helper()
	if out, err := try("kubectl apply -n "+ns+" -f -", "---\n"+strings.ReplaceAll(manifest, "\t", " ")); err != nil {
		t.Fatalf("apply: %v: %s", err, out)
	}
}

// eventually reports whether the command printed want in time.
func eventually(timeout time.Duration, command, want string) bool {
	for end := time.Now().Add(timeout); time.Now().Before(end); time.Sleep(time.Second) {
		if got, _ := try(command, ""); got == want {
			return true
		}
	}
	return false
}

func field(ns, object, path string) string {
	return "kubectl get -n " + ns + " " + object + " -o jsonpath='{" + path + "}' 2>/dev/null"
}

func ready(timeout time.Duration, ns, name string, replicas int) bool {
	return eventually(timeout, field(ns, "deployment/"+name, ".status.readyReplicas"), fmt.Sprint(replicas))
}

func completed(timeout time.Duration, ns, name string) bool {
	return eventually(timeout, field(ns, "job/"+name, ".status.succeeded"), "1")
}

func namespace(t *testing.T, base string) string {
	t.Helper()
	name := fmt.Sprintf("%s-%05x", base, rand.Intn(1<<20))
	sh(t, "kubectl create namespace "+name)
	t.Cleanup(func() {
		if !keepFailed || !t.Failed() {
			try("kubectl delete namespace "+name+" --wait=false --ignore-not-found", "")
		}
	})
	eventually(5*time.Second, field(name, "serviceaccount/default", ".metadata.name"), "default")
	return name
}

// container and pod are further fields, in YAML's flow style.
func podSpec(name, container, pod string) string {
	return fmt.Sprintf(`{terminationGracePeriodSeconds: 1, containers: [{name: %s, image: "%s", %s}], %s}`, name, image, container, pod)
}

func deployment(name string, replicas int, container, pod string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {replicas: %[2]d, selector: {matchLabels: {app: %[1]s}}, template: {metadata: {labels: {app: %[1]s}}, spec: %[3]s}}}`,
		name, replicas, podSpec(name, container, pod))
}

func job(name, container, pod string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s}, spec: {backoffLimit: 0, template: {spec: %s}}}`,
		name, podSpec(name, container, "restartPolicy: Never, "+pod))
}
