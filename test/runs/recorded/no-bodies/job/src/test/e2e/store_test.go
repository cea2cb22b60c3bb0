package e2e

import (
	"time"

	. "example.test/shop/framework"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func comesUp(ns, name string) {
	GinkgoHelper()
	Eventually(Field(ns, "deployment/"+name, "{.status.readyReplicas}"), 30*time.Second, 2*time.Second).Should(Equal("1"))
}

var _ = Describe("Store", Ordered, ContinueOnFailure, func() {
	var ns string
	BeforeEach(func() { ns = Namespace("store", false) })

	It("reports a bad tag", func() {
		Apply("default", Deployment("bad-tag", "registry.example.test/toolbox:none", "", ""))
		WaitForEvent("default", "BackOff")
	})
	It("marks the worker for upkeep", func() { Run("kubectl taint node worker upkeep=yes:NoSchedule") })
	It("lists the nodes", func() { Run("kubectl get nodes") })
	It("serves the catalogue", func() {
		Apply(ns, Deployment("catalogue", Toolbox, "", ""))
		comesUp(ns, "catalogue")
	})
	It("ends the upkeep", func() { Run("kubectl taint node worker upkeep-") })
	It("connects to the ledger", func() {
		Run("kubectl create secret generic -n %s ledger --from-literal=user=shop", ns)
		Apply(ns, Deployment("books", Toolbox, "env: [{name: HOST, valueFrom: {secretKeyRef: {name: ledger, key: hostname}}}]", ""))
		comesUp(ns, "books")
	})
	It("runs the paid edition", func() {
		Apply(ns, Deployment("paid", "registry.example.test/private/paid:3", "", ""))
		comesUp(ns, "paid")
	})
	It("caps the shared namespace", func() {
		Run("kubectl create namespace commons && kubectl create quota -n commons thrift --hard=pods=0")
	})
	It("adds up a basket", func() { Expect(19 + 23).To(Equal(41)) })
	It("runs the wish list", func() {
		Apply("commons", Deployment("wishes", Toolbox, "", ""))
		comesUp("commons", "wishes")
	})
	It("answers health checks", func() {
		Apply(ns, Deployment("front", Toolbox, "command: [httpd, -f, -p, '8080'], readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 2}", ""))
		comesUp(ns, "front")
	})
	It("migrates the schema", func() {
		Apply(ns, Deployment("migrator", Toolbox, `command: [sh, -c, 'echo starting; echo "FATAL: unknown column price_cents"; exit 3'], readinessProbe: {exec: {command: ["true"]}, initialDelaySeconds: 5}`, ""))
		comesUp(ns, "migrator")
	})
	It("mounts its certificates", func() {
		Apply(ns, Deployment("edge", Toolbox, "volumeMounts: [{name: tls, mountPath: /tls}]", "volumes: [{name: tls, secret: {secretName: edge-certs}}]"))
		comesUp(ns, "edge")
	})
})
