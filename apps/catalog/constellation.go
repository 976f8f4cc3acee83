package catalog

import "github.com/plinth-infra/plinth/apps/constellation"

func init() {
	register("constellation", "a Constellation confidential cluster's infrastructure, on AWS or Google Cloud", constellation.Example, constellation.New)
}
