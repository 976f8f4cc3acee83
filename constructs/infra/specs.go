package infra

import (
	"net/netip"

	"github.com/plinth-infra/plinth/constructs/internal/addressplan"
	"github.com/plinth-infra/plinth/constructs/internal/node"
)

// NetworkSpec is a checked [NetworkConfig], for drivers.
type NetworkSpec struct {
	CIDR     netip.Prefix
	Existing string
	Options  Options[Network]
	book     *addressplan.Book
}

// SubnetPairSpec is a checked [SubnetPairConfig], for drivers. Existing subnets never reach a driver.
type SubnetPairSpec struct {
	Network *Network
	Zones   []Zone
	// Ranges has an entry for each zone, or one for [Regional].
	Ranges   []SubnetRanges
	NAT      NAT
	NATZone  Zone
	FlowLogs bool
	Options  Options[SubnetPair]
}

// SubnetRanges is one place's ranges. An invalid one means no such subnet.
type SubnetRanges struct {
	Zone            Zone
	Public, Private netip.Prefix
}

// FirewallSetSpec is a checked [FirewallSetConfig] without its rules, for drivers.
type FirewallSetSpec struct {
	Network  *Network
	Existing string
	Options  Options[FirewallSet]
}

// Direction is the way that a rule's traffic goes.
type Direction string

// The directions, as addresses spell them.
const (
	Ingress Direction = "in"
	Egress  Direction = "out"
)

// RuleSpec is a rule with one port range and one peer, for drivers.
type RuleSpec struct {
	ID  node.ID
	Set *FirewallSet
	// Field is where the rule came from, for problems.
	Field       string
	Direction   Direction
	Protocol    Protocol
	Ports       PortRange
	Peer        RulePeer
	Description string
	// Via limits the rule to traffic that is addressed to this balancer.
	Via     *LoadBalancer
	implied bool
}

// RulePeer is a checked [Peer], for drivers. It has a CIDR, which may hold a token, or a Set.
type RulePeer struct {
	ID    node.ID
	Field string
	CIDR  string
	Set   *FirewallSet
}

// IdentitySpec is a checked [IdentityConfig], for drivers. An existing identity never reaches a driver.
type IdentitySpec struct {
	Existing string
	// ForNodes asks for the permissions that Kubernetes nodes need.
	ForNodes     bool
	Options      Options[Identity]
	OptionsField string
}

// LoadBalancerSpec is a checked [LoadBalancerConfig], for drivers.
type LoadBalancerSpec struct {
	Pair           *SubnetPair
	Zones          []Zone
	Public         bool
	ReserveAddress bool
	// Firewall is set where balancers have firewall sets.
	Firewall *FirewallSet
	Tags     map[string]string
	Options  Options[LoadBalancer]
}

// TargetSpec is a checked [LoadBalancerTargetConfig], for drivers.
type TargetSpec struct {
	Balancer         *LoadBalancer
	Port, TargetPort int
	Protocol         Protocol
	From             []RulePeer
	Health           HealthCheck
	Options          Options[LoadBalancerTarget]
}

// AttachmentSpec is a group or a machine that joins a target, for drivers.
type AttachmentSpec struct {
	ID      node.ID
	Pair    *SubnetPair
	Group   *InstanceGroup
	Machine *Machine
}

// DiskSpec is a checked [Disk], for drivers. A boot disk has no name.
type DiskSpec struct {
	Disk
	Name, Field string
}

// VMSpec is a checked [VM], for drivers. It always has an identity, and Sets lists all its firewall sets.
type VMSpec struct {
	VM
	Pair *SubnetPair
	Boot DiskSpec
	Sets []*FirewallSet
}

// InstanceGroupSpec is a checked [InstanceGroupConfig], for drivers.
type InstanceGroupSpec struct {
	VMSpec
	Zones []Zone
	Size  Size
	// CPUTarget is zero unless the cloud autoscales the group.
	CPUTarget    int
	Controller   *Controller
	Surge        int
	ScratchDisks []DiskSpec
	// Named says that the user gave the cloud name.
	Named   bool
	Options Options[InstanceGroup]
}

// MachineSpec is a checked [MachineConfig], for drivers.
type MachineSpec struct {
	VMSpec
	Zone          Zone
	PublicAddress PublicAddress
	SSHKeys       []string
	SSHUser       string
	DataDisks     []DiskSpec
	AllowDestroy  bool
	Options       Options[Machine]
}

// ClusterSpec is a checked [ClusterConfig], for drivers. Its service range is not yet reserved.
type ClusterSpec struct {
	Pair             *SubnetPair
	Version          string
	Zones            []Zone
	APIFrom          []netip.Prefix
	ServiceCIDR      netip.Prefix
	ServiceCIDRGiven bool
	Logging          bool
	AllowDestroy     bool
	Tags             map[string]string
	Options          Options[Cluster]
}

// NodePoolSpec is a checked [NodePoolConfig], for drivers. Without a version, the nodes follow the cluster.
type NodePoolSpec struct {
	Cluster  *Cluster
	Zones    []Zone
	Machine  MachineType
	Size     Size
	Boot     DiskSpec
	Spot     bool
	Labels   map[string]string
	Taints   []Taint
	Version  string
	Surge    int
	Identity *Identity
	Sets     []*FirewallSet
	Tags     map[string]string
	Options  Options[NodePool]
}
