package catalog

import "github.com/plinth-infra/plinth/apps/kubespray"

func init() {
	register("kubespray", "Compute Engine machines, balancers and an inventory for Kubespray", kubespray.Example, kubespray.New)
}
