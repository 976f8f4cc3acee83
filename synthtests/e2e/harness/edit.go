package harness

import (
	"strings"

	"github.com/goccy/go-yaml"
)

// Edits gives new values, as YAML text, by dotted path. An empty text removes the key.
// No path may lie within another.
type Edits map[string]string

// Edit returns a changed copy of a YAML config.
func Edit(t T, config []byte, edits Edits) []byte {
	t.Helper()
	var document object
	Check(t, yaml.Unmarshal(config, &document))
	for path, text := range edits {
		keys := strings.Split(path, ".")
		parent, last := document, keys[len(keys)-1]
		for _, key := range keys[:len(keys)-1] {
			if parent = child(parent, key); parent == nil {
				t.Fatalf("%s: the config has no section %q", path, key)
			}
		}
		var value any
		Check(t, yaml.Unmarshal([]byte(text), &value))
		if parent[last] = value; text == "" {
			delete(parent, last)
		}
	}
	return Encode(t, document) // JSON is YAML
}
