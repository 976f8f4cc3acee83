// Package options gives a driver its own options out of a portable config.
package options

import "github.com/plinth-infra/plinth/constructs/problem"

// As returns given as the driver's type O. It refuses another cloud's options rather than drop them.
func As[O any](given any, field string, problems *problem.List) O {
	var own O
	switch value := given.(type) {
	case nil:
	case *O:
		if value != nil {
			own = *value
		}
	case O:
		own = value
	default:
		problems.Addf(field, "%T is for another cloud; use %T", given, own)
	}
	return own
}
