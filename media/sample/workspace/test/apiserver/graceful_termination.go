// Made up for the sample run. The titles are those of OpenShift's tests; the bodies are not.
package apiserver

import (
	"context"
	"time"

	g "github.com/onsi/ginkgo/v2"
	o "github.com/onsi/gomega"

	"example.test/platform/test/cluster"
)

var _ = g.Describe("[sig-api-machinery][Feature:APIServer][Late]", func() {
	servers := cluster.APIServers("openshift-kube-apiserver")

	g.Describe("kubelet terminates kube-apiserver", func() {
		g.It("gracefully", func(ctx context.Context) {
			cluster.FlakeIfAny(servers.Events(ctx, "NonGracefulTermination"))
		})

		g.It("gracefully extended", func(ctx context.Context) {
			lines := servers.Grep(ctx, "termination.log", "did not terminate gracefully")
			o.Expect(lines).To(o.BeEmpty())
		})
	})

	g.It("kube-apiserver terminates within graceful termination period", func(ctx context.Context) {
		cluster.FlakeIfAny(servers.Events(ctx, "GracefulTerminationTimeout"))
	})

	g.Describe("API LBs follow /readyz of kube-apiserver", func() {
		g.It("and stop sending requests before server shutdowns for external clients", func(ctx context.Context) {
			late := servers.Audit(ctx).Annotated("openshift.io/during-graceful").External()
			o.Expect(late.IDs()).To(o.BeEmpty())
		})

		g.It("and stop sending requests", func(ctx context.Context) {
			events := servers.Events(ctx, "LateConnections")
			for _, event := range events {
				from := event.Time.Add(-time.Minute)
				until := event.Time.Add(10 * time.Second)
				answers := servers.On(event.Node).Audit(ctx).Between(from, until)

				if answers.CountAtLeast(500) > 0 {
					cluster.Failf("LateConnections on %s, and its audit log has a 5xx", event.Node)
				}
				// With no 429 on record, nothing shows that the late clients got an answer.
				if answers.Count(429) == 0 {
					cluster.Failf("LateConnections on %s, and its audit log has no graceful rejection: "+
						"the connections were probably reset", event.Node)
				}
			}
			cluster.FlakeIfAny(events)
		})

		g.It("and don't send request early", func(ctx context.Context) {
			o.Expect(servers.Events(ctx, "NonReadyRequests")).To(o.BeEmpty())
		})
	})
})
