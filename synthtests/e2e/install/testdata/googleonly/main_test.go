package main

import (
	"testing"

	"github.com/plinth-infra/plinth/synthtests/snapshot"
)

func TestNetwork(t *testing.T) {
	snapshot.Synth(t, network).ExpectCount("google_compute_network", 1)
}
