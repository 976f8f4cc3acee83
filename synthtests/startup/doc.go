// Package startup tests fast start-up against the real provider bindings, which
// the stack package's own tests must not import.
package startup
