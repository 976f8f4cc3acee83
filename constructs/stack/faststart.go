package stack

import "github.com/plinth-infra/plinth/constructs/stack/internal/faststart"

// By now cdktf is initialised, so jsii has its copy of the environment.
func init() { faststart.RestoreEnvironment() }
