package catalog

import "github.com/plinth-infra/plinth/apps/portable"

func init() {
	register("portable", "load-balanced machines and Kubernetes, on AWS or Google Cloud", portable.Example, portable.New)
}
