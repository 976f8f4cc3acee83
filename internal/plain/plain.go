// Package plain reads the plain Go values that configs are made of.
package plain

import (
	"cmp"
	"maps"
	"slices"
)

// Keys returns a map's keys in order, so that no output depends on Go's own.
func Keys[V any](entries map[string]V) []string { return slices.Sorted(maps.Keys(entries)) }

// Or returns an optional setting, or its default.
func Or[V any](given *V, fallback V) V { return *cmp.Or(given, &fallback) }
