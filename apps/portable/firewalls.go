package portable

import (
	"strings"

	"github.com/plinth-infra/plinth/constructs/infra"
	"github.com/plinth-infra/plinth/constructs/problem"
)

// addFirewalls makes every set before any rule, so that two groups can name each other.
func (a *app) addFirewalls() {
	for _, name := range sorted(a.config.Groups) {
		set, err := infra.NewFirewallSet(a.network, name, infra.FirewallSetConfig{FormerIDs: a.config.Groups[name].FormerIDs})
		if a.Nest(problem.At("Groups", name), err) {
			a.sets[name] = set
		}
	}
	for _, name := range sorted(a.sets) {
		group, at := a.config.Groups[name], problem.At("Groups", name)
		for i, rule := range group.Allow {
			a.addRule(a.sets[name].AllowIngress, "Ingress[0]", problem.At(at+".Allow", i), "From", rule.Traffic, rule.From)
		}
		for i, rule := range group.Egress {
			a.addRule(a.sets[name].AllowEgress, "Egress[0]", problem.At(at+".Egress", i), "To", rule.Traffic, rule.To)
		}
		// "egress: []" reads as no egress, so it must not leave egress open.
		if group.Egress != nil && len(group.Egress) == 0 {
			a.Nest(at+".Egress", a.sets[name].AllowEgress(infra.Rule{Protocol: infra.AllProtocols}))
		}
	}
}

func (a *app) addRule(allow func(...infra.Rule) error, theirField, field, peersKey string, traffic Traffic, texts []string) {
	if texts == nil {
		a.Addf(field+"."+peersKey, "is required; list CIDRs or groups' names")
	}
	peers, renames := a.peers(theirField+".Peers", field+"."+peersKey, texts)
	renames[theirField], renames[strings.TrimSuffix(theirField, "[0]")] = field, field
	a.Nest(field, allow(infra.Rule{Protocol: traffic.Protocol, Ports: traffic.Ports, Peers: peers, Description: traffic.Description}), renames)
}

// peers reads CIDRs and groups' names. It also returns where in the config each peer is.
func (a *app) peers(theirField, field string, texts []string) ([]infra.Peer, problem.Renames) {
	var peers []infra.Peer
	renames := problem.Renames{theirField: field}
	for i, text := range texts {
		renames[problem.At(theirField, len(peers))] = problem.At(field, i)
		_, isGroup := a.config.Groups[text]
		switch {
		case a.sets[text] != nil:
			peers = append(peers, a.sets[text])
		case isGroup: // Its own problem is reported.
		case strings.ContainsAny(text, "./:"):
			peers = append(peers, infra.CIDR(text))
		default:
			a.Addf(problem.At(field, i), "%q is neither a CIDR nor a group; the groups are %.200s", text, strings.Join(sorted(a.config.Groups), ", "))
		}
	}
	return peers, renames
}
