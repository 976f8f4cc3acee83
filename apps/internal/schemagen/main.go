// Schemagen writes each app's config.schema.json under the folder that its argument names.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/plinth-infra/plinth/apps/catalog"
)

func main() {
	if err := writeAll(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func writeAll(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: schemagen APPS_FOLDER")
	}
	for _, app := range catalog.All() {
		schema, err := generate(app)
		if err != nil {
			return fmt.Errorf("%s: %w", app.Name, err)
		}
		if err := os.WriteFile(schemaPath(args[0], app), schema, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func schemaPath(appsFolder string, app catalog.App) string {
	return filepath.Join(appsFolder, app.Name, "config.schema.json")
}

func generate(app catalog.App) ([]byte, error) {
	docs := comments{packages: map[string]map[string]string{}}
	schema, err := app.Schema(docs.describe)
	return schema, errors.Join(err, docs.err)
}
