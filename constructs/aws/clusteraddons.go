package aws

import (
	"github.com/cdktf/cdktf-provider-aws-go/aws/v19/eksaddon"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/plinth-infra/plinth/constructs/internal/boundary"
	"github.com/plinth-infra/plinth/constructs/internal/node"
)

// addNetworking installs what nodes need. The CNI has its own role, so that nodes cannot change interfaces.
func (d *driver) addNetworking(cluster *clusterState, cniRole *Role) {
	cluster.networking = []cdktf.ITerraformDependable{
		d.addAddon(cluster, "vpc-cni", &eksaddon.EksAddonConfig{ServiceAccountRoleArn: new(cniRole.ARN()), DependsOn: after(cniRole.Granted()...)}),
		d.addAddon(cluster, "kube-proxy", &eksaddon.EksAddonConfig{}),
	}
}

// runDNSOn installs CoreDNS after the pools, as it turns healthy only on a node.
// It waits for them through a local, so that adding a pool changes no resource.
func (d *driver) runDNSOn(cluster *clusterState, pool node.ID, poolID *string) {
	if len(cluster.pools) == 0 {
		id := cluster.id.With("pools")
		cluster.poolList = node.Add(cluster.base, id, cdktf.NewTerraformLocal, any(poolID))
		d.addAddon(cluster, "coredns", &eksaddon.EksAddonConfig{}).SetDependsOn(&[]*string{new("local." + d.scope.Address(id.String()))})
	}
	cluster.pools[pool.String()] = poolID
	cluster.poolList.SetExpression(cluster.pools)
}

func (d *driver) addAddon(cluster *clusterState, name string, config *eksaddon.EksAddonConfig) eksaddon.EksAddon {
	config.Provider, config.ClusterName, config.AddonName, config.Tags = d.Provider, cluster.name, &name, boundary.TextMap(cluster.tags)
	return node.Add(cluster.base, cluster.id.With(name), eksaddon.NewEksAddon, config)
}
