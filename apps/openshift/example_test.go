package openshift_test

import (
	"fmt"
	"log"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/plinth-infra/plinth/apps/openshift"
	"github.com/plinth-infra/plinth/config"
	"github.com/plinth-infra/plinth/synthtests/snapshot"
)

func ExampleNew() {
	loaded, source, err := config.Load[openshift.Config]("config.yaml")
	if err != nil {
		log.Fatal(err)
	}
	made, err := snapshot.Try(func(s cdktf.TerraformStack) error {
		_, err := openshift.New(s, loaded)
		return source.Locate(err)
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, machine := range made.Resources("aws_instance") {
		fmt.Println(machine.String("tags.Name"))
	}
	// Output:
	// demo-x7k2p-bootstrap
	// demo-x7k2p-master-0
	// demo-x7k2p-master-1
	// demo-x7k2p-master-2
}

func ExampleDerive() {
	loaded, source, err := config.Load[openshift.Config]("config.yaml")
	if err != nil {
		log.Fatal(err)
	}
	settings, err := openshift.Derive(loaded)
	if err != nil {
		log.Fatal(source.Locate(err))
	}
	fmt.Println(settings.Domain, settings.MasterZones)
	// Output: demo.example.com [us-east-1a us-east-1b us-east-1c]
}
