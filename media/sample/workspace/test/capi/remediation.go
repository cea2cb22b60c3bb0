// Made up for the sample run.
package capi

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Machine health checks", func() {
	It("replaces an unhealthy control plane machine", func(ctx SpecContext) {
		cluster := createCluster(ctx, "pine", 3)
		machine := cluster.MarkOldestUnhealthy(ctx)

		Eventually(func() bool {
			return cluster.HasReplaced(ctx, machine)
		}, 10*time.Minute, 10*time.Second).Should(BeTrue(), "%s was not replaced", machine.Name)
	})
})
