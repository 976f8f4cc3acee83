// Googleonly is a program with no use for AWS.
package main

import (
	"log"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/plinth-infra/plinth/config"
	"github.com/plinth-infra/plinth/constructs/google"
	"github.com/plinth-infra/plinth/constructs/infra"
	"github.com/plinth-infra/plinth/constructs/stack"
)

type settings struct {
	Project string `yaml:"project"`
}

func main() {
	if err := stack.Synth("", stack.Definition{Name: "network", Build: network}); err != nil {
		log.Fatal(err)
	}
}

func network(s cdktf.TerraformStack) error {
	given, _, err := config.Parse[settings]("settings.yaml", []byte("project: my-project"))
	if err != nil {
		return err
	}
	cloud, err := google.New(s, google.Config{Project: given.Project, Region: "europe-west1"})
	if err != nil {
		return err
	}
	_, err = infra.NewNetwork(cloud, "main", infra.NetworkConfig{})
	return err
}
