// Package apps holds what is generated from the apps in its subfolders.
package apps

import (
	"embed"
	"path"
)

//go:embed */config.schema.json
var schemas embed.FS

// Schema returns the JSON Schema of an app's config.
func Schema(app string) ([]byte, error) {
	return schemas.ReadFile(path.Join(app, "config.schema.json"))
}
