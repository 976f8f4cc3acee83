package infra

import (
	"slices"
	"strings"

	"github.com/plinth-infra/plinth/constructs/internal/node"
)

type enum interface {
	~string
	Values() []string
}

// checkEnum accepts one of the type's values, or none.
func checkEnum[E enum](draft *node.Draft, field string, value E) {
	if value != "" && !slices.Contains(value.Values(), string(value)) {
		draft.Addf(field, "%q is not one of %s", value, strings.Join(value.Values(), ", "))
	}
}

func checkPort(draft *node.Draft, field string, port int) {
	if port < 1 || port > maxPort {
		draft.Addf(field, "%d is not a port from 1 to %d", port, maxPort)
	}
}

func checkNotNegative(draft *node.Draft, field string, value int) {
	if value < 0 {
		draft.Addf(field, "%d is negative", value)
	}
}

// refuseSet reports each field that is set although it would have no effect.
func refuseSet(draft *node.Draft, reason string, isSet map[string]bool) {
	for _, field := range sortedKeys(isSet) {
		if isSet[field] {
			draft.Addf(field, "has no effect %s; remove it", reason)
		}
	}
}
