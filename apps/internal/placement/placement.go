// Package placement lets one app config choose its cloud.
package placement

import (
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/plinth-infra/plinth/constructs/aws"
	"github.com/plinth-infra/plinth/constructs/google"
	"github.com/plinth-infra/plinth/constructs/infra"
	"github.com/plinth-infra/plinth/constructs/problem"
)

// Provider is a cloud's name in a config.
type Provider string

// The clouds.
const (
	AWS    Provider = "aws"
	Google Provider = "google"
)

// Values lists the clouds.
func (Provider) Values() []string { return []string{"aws", "google"} }

// Cloud is the keys that choose a cloud and an account in it.
type Cloud struct {
	// Provider is aws or google.
	Provider Provider `yaml:"cloud"`
	// Project is required on Google Cloud.
	Project string `yaml:"project"`
	// Account makes Terraform refuse AWS credentials for any other account.
	Account string `yaml:"account"`
}

// Open returns the chosen cloud. Its problems are at the fields Region, Name and Tags, and at Cloud's own.
func (c Cloud) Open(scope constructs.Construct, region, name string, tags map[string]string) (*infra.Cloud, error) {
	var problems problem.List
	var cloud *infra.Cloud
	var err error
	switch c.Provider {
	case AWS:
		if c.Project != "" {
			problems.Addf("Project", "is for Google Cloud; remove it")
		}
		cloud, err = aws.New(scope, aws.Config{Region: region, Name: name, Tags: tags, Account: c.Account})
	case Google:
		if c.Account != "" {
			problems.Addf("Account", "is for AWS; remove it")
		}
		cloud, err = google.New(scope, google.Config{Project: c.Project, Region: region, Name: name, Tags: tags})
	default:
		problems.Addf("Provider", "is required; use aws or google")
	}
	problems.Nest("", err)
	return cloud, problems.Err("cloud")
}
