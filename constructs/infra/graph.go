package infra

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plinth-infra/plinth/constructs/internal/literal"
	"github.com/plinth-infra/plinth/constructs/internal/mermaid"
	"github.com/plinth-infra/plinth/constructs/internal/node"
)

// drawing is how a member appears in the graph.
type drawing struct {
	title, detail string
	zones         []Zone
	public        bool
	cluster       *Cluster
}

// Describe shows, in [Cloud.Mermaid], machines in this set that something other than Terraform makes.
func (s *FirewallSet) Describe(title, detail string, zones ...Zone) {
	s.described = append(s.described, drawing{title: title, detail: detail, zones: zones})
}

// Mermaid draws the cloud's networks as a Mermaid flowchart: what runs in them,
// and who may reach whom on which port. Thick arrows go through a balancer; dotted ones are egress.
func (c *Cloud) Mermaid() string {
	chart := mermaid.New()
	for _, network := range c.networks {
		graph := graph{chart: chart, network: network, sets: map[*FirewallSet]*mermaid.Node{}, members: map[*member]*mermaid.Node{}}
		graph.draw()
	}
	return chart.String()
}

type graph struct {
	chart   *mermaid.Chart
	network *Network
	box     *mermaid.Node
	sets    map[*FirewallSet]*mermaid.Node
	members map[*member]*mermaid.Node
}

func (g *graph) draw() {
	network := g.network
	where := "existing"
	if network.spec.Existing == "" {
		where = network.spec.CIDR.String()
	}
	g.box = g.chart.Root.Group(fmt.Sprintf("network %s, %s, %s", node.IDOf(network), where, network.cloud.Region()))
	for _, pair := range network.pairs {
		g.box.Add(mermaid.Note, "subnets "+node.IDOf(pair).String(), zoneLine(pair.spec.Zones), natLine(pair.spec.NAT))
	}
	g.drawMembers()
	for _, balancer := range network.balancers {
		g.drawBalancer(balancer)
	}
	for _, set := range network.sets {
		g.drawRules(set)
	}
}

func (g *graph) drawMembers() {
	clusters := map[*Cluster]*mermaid.Node{}
	for _, cluster := range g.network.clusters {
		clusters[cluster] = g.box.Group("cluster " + node.IDOf(cluster).String())
		api := clusters[cluster].Add(mermaid.Round, "Kubernetes API", literal.ReplaceTokens(cluster.spec.Version, "?"), zoneLine(cluster.spec.Zones))
		for _, source := range cluster.spec.APIFrom {
			g.chart.Link(g.peer(RulePeer{CIDR: source.String()}), api, mermaid.Solid, "tcp", "443")
		}
	}
	sharers := map[*FirewallSet]int{}
	for _, m := range g.network.members {
		if m.drawing.cluster == nil {
			sharers[m.sets[0]]++
		}
	}
	for _, m := range g.network.members {
		parent := clusters[m.drawing.cluster]
		if parent == nil {
			// Machines that share their rules are drawn in one frame, which takes the arrows.
			set := m.sets[0]
			if sharers[set] > 1 && g.sets[set] == nil {
				g.sets[set] = g.box.Group(set.id.String())
			}
			parent = cmp.Or(g.sets[set], g.box)
			g.members[m] = m.drawing.addTo(parent)
			g.sets[set] = cmp.Or(g.sets[set], g.members[m])
		} else {
			g.members[m] = m.drawing.addTo(parent)
		}
	}
	for _, set := range g.network.sets {
		if len(set.described) > 0 && g.sets[set] == nil {
			g.sets[set] = g.box.Group(set.id.String())
		}
		for _, described := range set.described {
			described.addTo(g.box.Nearest(g.sets[set]))
		}
	}
	for _, m := range g.network.members {
		for i, set := range m.sets {
			if i > 0 || m.drawing.cluster != nil {
				g.chart.Link(g.set(set), g.members[m], mermaid.Plain, "applies to", "")
			}
		}
	}
}

func (d drawing) addTo(parent *mermaid.Node) *mermaid.Node {
	public := ""
	if d.public {
		public = "public address"
	}
	return parent.Add(mermaid.Box, d.title, d.detail, zoneLine(d.zones), public)
}

func (g *graph) drawBalancer(balancer *LoadBalancer) {
	kind := "internal balancer "
	if balancer.spec.Public {
		kind = "public balancer "
	}
	shape := g.box.Add(mermaid.Hexagon, kind+node.IDOf(balancer).String(), zoneLine(balancer.spec.Zones))
	targets := slices.SortedFunc(slices.Values(balancer.targets), func(a, b *LoadBalancerTarget) int { return a.spec.Port - b.spec.Port })
	for _, target := range targets {
		protocol := string(target.spec.Protocol)
		for _, source := range target.spec.From {
			g.chart.Link(g.peer(source), shape, mermaid.Thick, protocol, fmt.Sprint(target.spec.Port))
		}
		for _, host := range target.members {
			g.chart.Link(shape, g.set(host.Firewall()), mermaid.Thick, protocol, fmt.Sprint(target.spec.TargetPort))
		}
	}
}

func (g *graph) drawRules(set *FirewallSet) {
	rules := slices.SortedFunc(maps.Values(set.rules), func(a, b RuleSpec) int {
		return cmp.Or(cmp.Compare(a.Protocol, b.Protocol), a.Ports.From-b.Ports.From, cmp.Compare(a.ID.String(), b.ID.String()))
	})
	for _, rule := range rules {
		ports := ""
		if rule.Protocol.HasPorts() {
			ports = rule.Ports.String()
		}
		switch {
		case rule.implied:
		case rule.Direction == Ingress:
			g.chart.Link(g.peer(rule.Peer), g.set(set), mermaid.Solid, string(rule.Protocol), ports)
		default:
			g.chart.Link(g.set(set), g.peer(rule.Peer), mermaid.Dotted, string(rule.Protocol), ports)
		}
	}
}

func (g *graph) set(set *FirewallSet) *mermaid.Node {
	if g.sets[set] == nil {
		g.sets[set] = g.box.Add(mermaid.Box, "firewall set "+set.id.String())
	}
	return g.sets[set]
}

func (g *graph) peer(peer RulePeer) *mermaid.Node {
	switch {
	case peer.Set != nil:
		return g.set(peer.Set)
	case peer.CIDR == string(Anywhere):
		return g.chart.Outside("the internet")
	case literal.HasToken(peer.CIDR):
		return g.chart.Outside(strings.TrimPrefix(peer.ID.String(), "late_"))
	}
	return g.chart.Outside(peer.CIDR)
}

func zoneLine(zones []Zone) string {
	switch len(zones) {
	case 0:
		return ""
	case 1:
		return "zone " + zoneKeys(zones)
	}
	return "zones " + zoneKeys(zones)
}

func natLine(nat NAT) string {
	if nat == "" {
		return "existing"
	}
	return "NAT: " + string(nat)
}
