package config_test

import (
	"fmt"

	"github.com/plinth-infra/plinth/config"
	"github.com/plinth-infra/plinth/constructs/problem"
)

func ExampleLoad() {
	type Config struct {
		Version string `yaml:"version"`
		Nodes   int    `yaml:"nodes"`
	}
	cluster, source, err := config.Load[Config]("testdata/cluster.yaml")
	if err != nil {
		fmt.Println(err)
		return
	}
	var problems problem.List
	if cluster.Nodes%2 == 0 {
		problems.Addf("Nodes", "%d is even; use an odd number", cluster.Nodes)
	}
	fmt.Println(cluster.Version)
	fmt.Println(source.Locate(problems.Err("cluster")))
	// Output:
	// 1.30
	// testdata/cluster.yaml:2: nodes: 4 is even; use an odd number
}

func ExampleParse() {
	type Config struct {
		Region string `yaml:"region"`
		Spot   bool   `yaml:"spot"`
	}
	_, _, err := config.Parse[Config]("prod.tfvars", []byte("regoin = \"eu-west-1\"\nspot = \"sometimes\""))
	fmt.Println(err)
	// Output:
	// prod.tfvars:1: regoin: unknown key; did you mean "region"?
	// prod.tfvars:2: spot: "sometimes" is not true or false
}
