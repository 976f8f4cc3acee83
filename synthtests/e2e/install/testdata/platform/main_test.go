package main

import (
	"testing"

	"github.com/plinth-infra/plinth/synthtests/snapshot"
)

func TestNetwork(t *testing.T) {
	network := snapshot.Match(t, "network", newPlatform().network)
	network.ExpectCount("aws_subnet", 2)
	network.One("aws_ssm_parameter", snapshot.Attrs{"value": network.Resource("aws_vpc.main").Ref("id")})
}

func TestCluster(t *testing.T) {
	p := newPlatform()
	p.networkID, p.subnetID = "vpc-0123456789abcdef0", "subnet-0123456789abcdef0"
	snapshot.Match(t, "cluster", p.cluster).One("helm_release", snapshot.Attrs{"name": "team-blue"})
}
