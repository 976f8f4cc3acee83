// Package conformance is one test suite that every driver must pass. It has no API.
//
// A new cloud joins by adding an entry to the list in clouds_test.go.
package conformance
