package constellation_test

import (
	"fmt"
	"log"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/plinth-infra/plinth/apps/constellation"
	"github.com/plinth-infra/plinth/config"
	"github.com/plinth-infra/plinth/synthtests/snapshot"
)

func ExampleNew() {
	settings, source, err := config.Parse[constellation.Config]("config.yaml", constellation.Example)
	if err != nil {
		log.Fatal(err)
	}
	synthesized, err := snapshot.Try(func(s cdktf.TerraformStack) error {
		_, err := constellation.New(s, settings)
		return source.Locate(err)
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(synthesized.Output("ip_cidr_node").String("value"))
	// Output: 192.168.176.0/20
}
