package catalog

import "github.com/plinth-infra/plinth/apps/hypershift"

func init() {
	register("hypershift", "an OpenShift cluster on AWS with a hosted control plane", hypershift.Example, hypershift.New)
}
