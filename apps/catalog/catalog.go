// Package catalog lists plinth's apps, and builds each from a config file.
package catalog

//go:generate go run ../internal/schemagen ..

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/plinth-infra/plinth/config"
	"github.com/plinth-infra/plinth/constructs/infra"
)

// An App is a system that one config file describes.
type App struct {
	Name    string
	Summary string
	// Example is the app's own commented config.yaml.
	Example []byte
	// Load reads a config file, or Example when path is empty. It does not start Node.
	Load func(path string) (Build, error)
	// Schema makes the config's JSON Schema, as [config.Schema] does.
	Schema func(config.Describer) ([]byte, error)
}

// A Build fills a stack from a loaded config. Its errors give the file's keys and lines.
type Build func(cdktf.TerraformStack) (*infra.Cloud, error)

var apps = map[string]App{}

func register[T any](name, summary string, example []byte, build func(cdktf.TerraformStack, T) (*infra.Cloud, error)) {
	read := func(path string) (T, *config.Source, error) {
		if path == "" {
			// In a checkout, this name makes errors and relative paths lead to the embedded file.
			return config.Parse[T](filepath.Join("apps", name, "config.yaml"), example)
		}
		return config.Load[T](path)
	}
	load := func(path string) (Build, error) {
		settings, source, err := read(path)
		if err != nil {
			return nil, err
		}
		return func(stack cdktf.TerraformStack) (*infra.Cloud, error) {
			cloud, err := build(stack, settings)
			return cloud, source.Locate(err)
		}, nil
	}
	apps[name] = App{Name: name, Summary: summary, Example: example, Load: load, Schema: config.Schema[T]}
}

// Names lists the apps in alphabetical order.
func Names() []string { return slices.Sorted(maps.Keys(apps)) }

// Find returns the app with a name.
func Find(name string) (App, error) {
	app, found := apps[name]
	if !found {
		return App{}, fmt.Errorf("there is no app %q; choose from %s", name, strings.Join(Names(), ", "))
	}
	return app, nil
}

// All lists the apps in the order of [Names].
func All() []App {
	var all []App
	for _, name := range Names() {
		all = append(all, apps[name])
	}
	return all
}
