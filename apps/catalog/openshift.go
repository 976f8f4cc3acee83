package catalog

import "github.com/plinth-infra/plinth/apps/openshift"

func init() {
	register("openshift", "an OpenShift cluster's infrastructure on AWS, from its install-config.yaml", openshift.Example, openshift.New)
}
