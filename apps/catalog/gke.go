package catalog

import "github.com/plinth-infra/plinth/apps/gke"

func init() { register("gke", "a GKE cluster with its network and node pools", gke.Example, gke.New) }
