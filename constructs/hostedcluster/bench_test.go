package hostedcluster_test

import (
	"fmt"
	"testing"

	"github.com/plinth-infra/plinth/constructs/hostedcluster"
	"github.com/plinth-infra/plinth/constructs/infra"
	"github.com/plinth-infra/plinth/synthtests/snapshot"
)

func BenchmarkSynthesis(b *testing.B) {
	for _, pools := range []int{1, 250} {
		build := cluster(func(s *scenario) {
			s.Pools = map[string]hostedcluster.Pool{}
			for i := range pools {
				s.Pools[fmt.Sprint("pool-", i)] = hostedcluster.Pool{Zones: s.subnets.Zones, Size: infra.Size{Min: 2}}
			}
		})
		must(snapshot.Try(build)) // Node starts outside the measurement.
		b.Run(fmt.Sprint(2*pools, "NodePools"), func(b *testing.B) {
			for b.Loop() {
				must(snapshot.Try(build))
			}
		})
	}
}
