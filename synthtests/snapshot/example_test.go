package snapshot_test

import (
	"fmt"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/plinth-infra/plinth/synthtests/snapshot"
)

func ExampleTry() {
	s, err := snapshot.Try(func(s cdktf.TerraformStack) error {
		cdktf.NewTerraformOutput(s, new("greeting"), &cdktf.TerraformOutputConfig{Value: "hello"})
		return nil
	})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s", s.JSON())
	// Output:
	// {
	//   "output": {
	//     "greeting": {
	//       "value": "hello"
	//     }
	//   }
	// }
}
