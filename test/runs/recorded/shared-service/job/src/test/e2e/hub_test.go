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

func answers(service string) {
	GinkgoHelper()
	address := Run("kubectl get -n hub service/%s -o jsonpath='{.spec.clusterIP}'", service)
	Eventually(func() (string, error) { return Try("kubectl exec -n hub deploy/client -- wget -qO- -T2 http://"+address+"/hostname", "") }, 10*time.Second, 2*time.Second).ShouldNot(BeEmpty())
}

var _ = BeforeSuite(func() {
	Run("kubectl create namespace hub")
	for _, name := range []string{"client", "prices", "stock", "audit"} {
		Apply("hub", Deployment(name, Toolbox, "command: [httpd, -f, -p, '8080', -h, /etc]", "serviceAccountName: default"))
		Run("kubectl expose -n hub deployment/%s --port=80 --target-port=8080", name)
	}
	Run("kubectl wait -n hub --for=condition=Available deployment --all --timeout=60s")
	Run("kubectl create serviceaccount -n hub reader && kubectl create rolebinding -n hub read --clusterrole=view --serviceaccount=hub:reader")
})

var _ = Describe("Hub", Ordered, ContinueOnFailure, func() {
	It("quotes a price", func() { answers("prices") })
	It("winds prices down", func() { Run("kubectl scale -n hub deployment/prices --replicas=0 && sleep 4") })
	It("counts the stock", func() { answers("stock") })
	It("quotes a discount", func() { answers("prices") })
	It("tries the next release", func() { Run("kubectl set image -n hub deployment/audit audit=registry.example.test/toolbox:next") })
	It("lists services", func() { Run("kubectl get -n hub services") })
	It("has audit rolled out", func() { Run("kubectl rollout status -n hub deployment/audit --timeout=15s") })
	It("relabels the stock service", func() { Run(`kubectl set selector -n hub service/stock app=stock-v2 && sleep 2`) })
	It("reserves stock", func() { answers("stock") })
	It("prunes bindings", func() { Run("kubectl delete rolebinding -n hub --all && sleep 1") })
	It("reads as the reader", func() { Run("kubectl get pods -n hub --as=system:serviceaccount:hub:reader") })
	It("has five services", func() { Expect(Run("kubectl get -n hub services -o name | wc -l")).To(Equal("5")) })
})
