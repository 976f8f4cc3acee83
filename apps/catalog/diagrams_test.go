package catalog_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/plinth-infra/plinth/apps/catalog"
	"github.com/plinth-infra/plinth/synthtests/snapshot"
)

var diagram = regexp.MustCompile("(?s)```mermaid\n.*?```")

func TestEachAppsPageShowsItsCurrentDiagram(t *testing.T) {
	for _, app := range catalog.All() {
		t.Run(app.Name, func(t *testing.T) {
			build, err := app.Load("")
			if err != nil {
				t.Fatal(err)
			}
			var block string
			snapshot.Synth(t, func(s cdktf.TerraformStack) error {
				cloud, err := build(s)
				if err == nil {
					block = "```mermaid\n" + cloud.Mermaid() + "```"
				}
				return err
			})

			path := filepath.Join("..", "..", "docs", "apps", app.Name+".md")
			page, err := os.ReadFile(path)
			switch {
			case err != nil || !diagram.Match(page):
				t.Fatalf("%s has no mermaid block: %v", path, err)
			case string(diagram.Find(page)) == block:
			case !snapshot.Updating(t):
				t.Errorf("the diagram in %s is out of date; run make snapshots", path)
			default:
				if err := os.WriteFile(path, diagram.ReplaceAllLiteral(page, []byte(block)), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}
