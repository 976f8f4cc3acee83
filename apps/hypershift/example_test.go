package hypershift_test

import (
	"fmt"
	"log"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/plinth-infra/plinth/apps/hypershift"
	"github.com/plinth-infra/plinth/config"
	"github.com/plinth-infra/plinth/synthtests/snapshot"
)

func ExampleNew() {
	settings, source, err := config.Parse[hypershift.Config]("config.yaml", hypershift.Example)
	if err != nil {
		log.Fatal(err)
	}
	synthesized, err := snapshot.Try(func(s cdktf.TerraformStack) error {
		_, err := hypershift.New(s, settings)
		return source.Locate(err)
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(synthesized.Output("name").String("value"))
	// Output: dev-shop-blue
}
