package random_test

import (
	"fmt"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/plinth-infra/plinth/constructs/random"
	"github.com/plinth-infra/plinth/synthtests/snapshot"
)

// show prints one resource's attributes, or the error.
func show(address string, build snapshot.Build) {
	if s, err := snapshot.Try(build); err != nil {
		fmt.Println(err)
	} else {
		fmt.Println(s.Resource(address).JSON(""))
	}
}

func ExampleNewID() {
	show("random_id.uid", func(s cdktf.TerraformStack) error {
		_, err := random.NewID(s, "uid", random.Config{Length: 4})
		return err
	})
	// Output: {"byte_length":4}
}

func ExampleNewPassword() {
	show("random_password.admin", func(s cdktf.TerraformStack) error {
		_, err := random.NewPassword(s, "admin", random.Config{Length: 8})
		return err
	})
	// Output: password "admin": Length: 8 is outside 16 to 72
}

func ExampleNewKey() {
	show("random_bytes.signing", func(s cdktf.TerraformStack) error {
		_, err := random.NewKey(s, "signing", random.Config{Length: 32})
		return err
	})
	// Output: {"length":32}
}
