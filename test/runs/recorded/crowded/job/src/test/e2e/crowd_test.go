package e2e

import (
	"time"

	. "example.test/shop/framework"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func comesUp(ns, name string) {
	GinkgoHelper()
	Eventually(Field(ns, "deployment/"+name, "{.status.readyReplicas}"), 12*time.Second, 2*time.Second).Should(Equal("1"))
}

var _ = Describe("Crowd", Ordered, ContinueOnFailure, func() {
	var ns string
	BeforeEach(func() { ns = Namespace("crowd", false) })

	It("finishes a job in time", func() {
		Apply(ns, `{apiVersion: batch/v1, kind: Job, metadata: {name: sum}, spec: {activeDeadlineSeconds: 3, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: sum, image: "`+Toolbox+`"}]}}}}`)
		Eventually(Field(ns, "job/sum", "{.status.succeeded}"), 12*time.Second, time.Second).Should(Equal("1"))
	})
	It("starts the beacon", func() {
		Apply("default", `{apiVersion: v1, kind: Pod, metadata: {name: beacon}, spec: {terminationGracePeriodSeconds: 1, containers: [{name: beacon, image: "`+Toolbox+`", resources: {requests: {cpu: 1200m}}}]}}`)
		Run("kubectl wait --for=condition=Ready pod/beacon --timeout=30s")
	})
	It("runs urgent work", func() {
		Run("kubectl create priorityclass urgent --value=1000")
		Apply(ns, Deployment("rush", Toolbox, "resources: {requests: {cpu: 1200m}}", "priorityClassName: urgent"))
		comesUp(ns, "rush")
	})
	It("reads the beacon", func() { Run("kubectl exec beacon -- true") })
	It("sets default limits", func() {
		Apply("default", `{apiVersion: v1, kind: LimitRange, metadata: {name: tiny}, spec: {limits: [{type: Container, default: {memory: 12Mi}}]}}`)
	})
	It("sorts a large file", func() {
		Apply("default", Deployment("sorter", Toolbox, "command: [sh, -c, 'head -c 90m /dev/zero | tail'], readinessProbe: {exec: {command: ['true']}, initialDelaySeconds: 9}", ""))
		comesUp("default", "sorter")
	})
	It("locks the default namespace", func() { Run("kubectl label namespace default pod-security.kubernetes.io/enforce=restricted") })
	It("runs a debug pod", func() { Run("kubectl run debug --image=%s", Toolbox) })
	It("releases a lease holder", func() {
		Apply(ns, `{apiVersion: v1, kind: ConfigMap, metadata: {name: holder, finalizers: [shop.example.test/hold]}}`)
		Run("kubectl delete -n %s configmap holder --timeout=12s", ns)
	})
	It("uses a local disk", func() {
		Apply(ns, `{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}`)
		Apply(ns, `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: disk}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`)
		Apply(ns, Deployment("keeper", Toolbox, "", "volumes: [{name: d, persistentVolumeClaim: {claimName: disk}}]"))
		comesUp(ns, "keeper")
	})
	It("scales to thirty", func() {
		Run("kubectl create namespace swarm")
		Apply("swarm", Deployment("bee", Toolbox, "", ""))
		Run("kubectl scale -n swarm deployment/bee --replicas=30 && sleep 15")
	})
	It("starts one more", func() {
		Apply(ns, Deployment("straggler", Toolbox, "", ""))
		comesUp(ns, "straggler")
	})
})
