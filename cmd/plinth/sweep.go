package main

import (
	"context"
	"time"

	"github.com/plinth-infra/plinth/internal/sweep"
)

// sweepCommand reads the environment too, which is how Terraform passes it values without a shell.
type sweepCommand struct {
	Cluster      string        `required:"" env:"PLINTH_SWEEP_CLUSTER" placeholder:"NAME" help:"The cluster's name, as in the tag kubernetes.io/cluster/NAME=owned."`
	Region       string        `required:"" env:"PLINTH_SWEEP_REGION" help:"The cluster's AWS region."`
	Account      string        `env:"PLINTH_SWEEP_ACCOUNT" placeholder:"ID" help:"Refuse credentials of any other AWS account."`
	Profile      string        `env:"PLINTH_SWEEP_PROFILE" placeholder:"NAME" help:"An AWS profile to use."`
	RoleARN      string        `name:"role-arn" env:"PLINTH_SWEEP_ROLE_ARN" placeholder:"ARN" help:"An IAM role to assume."`
	PublicZoneID string        `name:"public-zone-id" env:"PLINTH_SWEEP_PUBLIC_ZONE_ID" placeholder:"ID" help:"Also delete the cluster's records in this zone that point at its balancers."`
	DeleteData   bool          `env:"PLINTH_SWEEP_DELETE_DATA" help:"Also delete volumes, snapshots and registry buckets that hold objects."`
	DryRun       bool          `help:"List the leftovers and delete nothing."`
	Timeout      time.Duration `env:"PLINTH_SWEEP_TIMEOUT" default:"20m" help:"Give up after this long."`
}

func (c *sweepCommand) Run(ctx context.Context, out *console) error {
	return sweep.Run(ctx, sweep.Config(*c), out.stdout)
}
