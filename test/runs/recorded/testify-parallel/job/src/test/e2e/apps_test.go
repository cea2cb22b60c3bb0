package e2e

import (
	"fmt"
	"math/rand"
	"testing"
	"time"

	"example.test/shop/framework"
	"github.com/stretchr/testify/require"
)

func start(t *testing.T, image, container, pod string) func(path string) string {
	t.Parallel()
	ns := fmt.Sprintf("e2e-%06x", rand.Intn(1<<24))
	t.Logf("using namespace %s", ns)
	_, err := framework.Try("kubectl create namespace "+ns+" && sleep 2 && kubectl apply -f - -n "+ns, fmt.Sprintf(
		`{apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {automountServiceAccountToken: false, containers: [{name: app, image: "%s", %s}], %s}}`, image, container, pod))
	require.NoError(t, err)
	return func(path string) string { got, _ := framework.Field(ns, "pod/app", path)(); return got }
}

func becomesReady(t *testing.T, field func(string) string) {
	require.Eventually(t, func() bool { return field("{.status.containerStatuses[0].ready}") == "true" }, 35*time.Second, 2*time.Second)
}

func TestPlain(t *testing.T)   { becomesReady(t, start(t, framework.Toolbox, "", "")) }
func TestNightly(t *testing.T) { becomesReady(t, start(t, "registry.example.test/toolbox:nightly", "", "")) }
func TestGPU(t *testing.T) {
	becomesReady(t, start(t, framework.Toolbox, "resources: {limits: {example.test/gpu: 1}}", ""))
}
func TestSlowStart(t *testing.T) {
	becomesReady(t, start(t, framework.Toolbox, "startupProbe: {exec: {command: [cat, /warm]}, periodSeconds: 3, failureThreshold: 99}", ""))
}
func TestSysctl(t *testing.T) {
	becomesReady(t, start(t, framework.Toolbox, "", "securityContext: {sysctls: [{name: net.core.somaxconn, value: '4096'}]}"))
}
func TestHook(t *testing.T) {
	becomesReady(t, start(t, framework.Toolbox, "lifecycle: {postStart: {exec: {command: [cat, /etc/greeting]}}}", ""))
}
func TestClaim(t *testing.T) {
	becomesReady(t, start(t, framework.Toolbox, "", "volumes: [{name: d, persistentVolumeClaim: {claimName: scratch}}]"))
}
func TestClass(t *testing.T) {
	field := start(t, framework.Toolbox, "", "")
	becomesReady(t, field)
	require.Equal(t, "Guaranteed", field("{.status.qosClass}"))
}
