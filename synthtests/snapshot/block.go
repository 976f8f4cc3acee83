package snapshot

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Block is a resource, data source, output or other part of a stack, or a block nested in one.
//
// Its methods take a path of attribute names and list indexes, such as "health_check.port",
// "ingress[1].cidr_blocks" or "tags.kubernetes.io/role/elb". A list of one block needs no index,
// and the empty path is the block itself. A path that is missing or holds another
// type stops the test; use Has to ask first.
type Block struct {
	// Address is the block's Terraform address, such as "aws_vpc.main".
	Address string
	// Type and Name are the parts of the address, such as "aws_vpc" and "main".
	Type, Name string

	t       reporter
	section string
	value   any
}

// Ref returns the text by which other blocks refer to an attribute, such as "${aws_vpc.main.id}".
func (b Block) Ref(attribute string) string { return "${" + b.Address + "." + attribute + "}" }

// Has reports whether path is set, and not to null.
func (b Block) Has(path string) bool { return find(b.value, path) != nil }

// String returns the string at path.
func (b Block) String(path string) string {
	b.t.Helper()
	return get[string](b, path, "a string")
}

// Strings returns the list of strings at path.
func (b Block) Strings(path string) []string {
	b.t.Helper()
	return get[[]string](b, path, "a list of strings")
}

// StringMap returns the map of strings at path, such as tags.
func (b Block) StringMap(path string) map[string]string {
	b.t.Helper()
	return get[map[string]string](b, path, "a map of strings")
}

// Number returns the number at path.
func (b Block) Number(path string) float64 {
	b.t.Helper()
	return get[float64](b, path, "a number")
}

// Int returns the whole number at path.
func (b Block) Int(path string) int {
	b.t.Helper()
	return get[int](b, path, "a whole number")
}

// Bool returns the boolean at path.
func (b Block) Bool(path string) bool {
	b.t.Helper()
	return get[bool](b, path, "a boolean")
}

// Keys returns the sorted attribute names or map keys at path.
func (b Block) Keys(path string) []string {
	b.t.Helper()
	return slices.Sorted(maps.Keys(get[object](b.Block(path), "", "a block or map")))
}

// Block returns the only nested block at path.
func (b Block) Block(path string) Block {
	b.t.Helper()
	blocks := b.Blocks(path)
	if len(blocks) != 1 {
		b.t.Fatalf("%s has %d blocks, want 1, in %s", b.at(path), len(blocks), encode(b.value))
	}
	return blocks[0]
}

// Blocks returns the nested blocks at path, in order, or none if path is not set.
func (b Block) Blocks(path string) []Block {
	var blocks []Block
	for i, value := range asList(find(b.value, path)) {
		nested := b
		nested.Address, nested.value = b.at(path)+"["+strconv.Itoa(i)+"]", value
		blocks = append(blocks, nested)
	}
	return blocks
}

// JSON returns the value at path as compact JSON, or "null" if path is not set.
func (b Block) JSON(path string) string { return encode(find(b.value, path)) }

// Decode stores the value at path in target, as [json.Unmarshal] does.
func (b Block) Decode(path string, target any) {
	b.t.Helper()
	b.decode(path, target, "of the target's type")
}

func (b Block) decode(path string, target any, want string) {
	b.t.Helper()
	if !b.Has(path) {
		b.t.Fatalf("%s is not set, in %s", b.at(path), encode(b.value))
	}
	if json.Unmarshal([]byte(b.JSON(path)), target) != nil {
		b.t.Fatalf("%s is %s, which is not %s", b.at(path), b.JSON(path), want)
	}
}

func get[T any](b Block, path, want string) (value T) {
	b.t.Helper()
	b.decode(path, &value, want)
	return value
}

func (b Block) at(path string) string { return strings.TrimSuffix(b.Address+"."+path, ".") }

// find returns the value at path, or nil.
func find(value any, path string) any {
	if path == "" {
		return value
	}
	switch value := value.(type) {
	case object:
		// A key may hold dots itself, so the longest that leads somewhere wins.
		for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], ".[") {
			if found := find(value[path[:end]], strings.TrimPrefix(path[end:], ".")); found != nil {
				return found
			}
		}
		if rest, indexed := strings.CutPrefix(path, "[0]"); indexed {
			return find(value, strings.TrimPrefix(rest, "."))
		}
	case []any:
		head, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
		if i, err := strconv.Atoi(head); err == nil && path[0] == '[' && i >= 0 && i < len(value) {
			return find(value[i], strings.TrimPrefix(rest, "."))
		}
		if len(value) == 1 && path[0] != '[' {
			return find(value[0], path)
		}
	}
	return nil
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // Only a test's own Attrs can hold such a value.
	}
	return strings.TrimSpace(text.String())
}
