package node

import (
	"github.com/plinth-infra/plinth/constructs/internal/lifecycle"
	"github.com/plinth-infra/plinth/constructs/internal/tf"
)

// Hold returns a token that keeps the first value of newest until one of keys changes.
func Hold(base *Base, id ID, newest string, keys ...string) string {
	held := Add(base, id, tf.NewResource, &tf.Config{
		Body:      tf.Data{Input: newest, TriggersReplace: keys},
		Lifecycle: lifecycle.Ignoring("input"),
	})
	return tf.Attribute(held, "output")
}

// Trigger returns an address for replace_triggered_by, which fires when one of keys changes.
func Trigger(base *Base, id ID, keys ...string) string {
	Add(base, id, tf.NewResource, &tf.Config{Body: tf.Data{TriggersReplace: keys}})
	return "terraform_data." + base.scope.Address(id.String())
}
