package e2e

import (
	"time"

	. "example.test/shop/framework"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func comesUp(ns, name string) {
	GinkgoHelper()
	Eventually(Field(ns, "deployment/"+name, "{.status.readyReplicas}"), 20*time.Second, 2*time.Second).Should(Equal("1"))
}

var _ = Describe("Guards", Ordered, func() {
	var ns string
	BeforeEach(func() { ns = Namespace("guards", false) })

	It("restarts what crashes", func() {
		Apply("default", Deployment("brittle", Toolbox, "command: ['false']", ""))
		WaitForEvent("default", "BackOff")
	})
	It("keeps out what is too large", func() {
		Apply("default", Deployment("giant", Toolbox, "resources: {requests: {cpu: 64}}", ""))
		WaitForEvent("default", "FailedScheduling")
	})
	It("enforces a quota", func() {
		Run("kubectl create quota -n %s none --hard=pods=0", ns)
		Apply(ns, Deployment("extra", Toolbox, "", ""))
		WaitForEvent(ns, "FailedCreate")
	})
	It("denies a stranger", func() {
		_, err := Try("kubectl get secrets --as=stranger", "")
		Expect(err).To(MatchError(ContainSubstring("forbidden")))
	})
	It("honours a budget", func() {
		Apply(ns, Deployment("kept", Toolbox, "", ""))
		comesUp(ns, "kept")
		Run("kubectl create pdb -n %s kept --selector=app=kept --min-available=1", ns)
		_, err := Try("kubectl drain worker --pod-selector=app=kept --timeout=6s", "")
		Expect(err).To(HaveOccurred())
		Run("kubectl uncordon worker")
	})
	It("survives a restart of the kubelet", func() {
		Run("on-node worker systemctl restart kubelet")
		Apply(ns, Deployment("after", Toolbox, "", ""))
		comesUp(ns, "after")
	})
})
