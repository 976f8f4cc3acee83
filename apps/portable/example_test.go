package portable_test

import (
	"fmt"
	"log"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/plinth-infra/plinth/apps/portable"
	"github.com/plinth-infra/plinth/config"
	"github.com/plinth-infra/plinth/synthtests/snapshot"
)

func ExampleNew() {
	settings, source, err := config.Parse[portable.Config]("config.yaml", portable.Example)
	if err != nil {
		log.Fatal(err)
	}
	synthesized, err := snapshot.Try(func(s cdktf.TerraformStack) error {
		_, err := portable.New(s, settings)
		return source.Locate(err)
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(synthesized.Resource("aws_lb.web").String("name"))
	// Output: shop-web
}
