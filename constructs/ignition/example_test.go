package ignition_test

import (
	"fmt"
	"log"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/plinth-infra/plinth/constructs/ignition"
	"github.com/plinth-infra/plinth/synthtests/snapshot"
)

func ExampleNewStub() {
	_, err := snapshot.Try(func(s cdktf.TerraformStack) error {
		stub, err := ignition.NewStub(s, "bootstrap", ignition.StubConfig{Source: "s3://acme/bootstrap.ign"})
		if err != nil {
			return err
		}
		fmt.Println(stub.JSON())
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: {"ignition":{"config":{"replace":{"source":"s3://acme/bootstrap.ign"}},"version":"3.2.0"}}
}
