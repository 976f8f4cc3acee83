package snapshot

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Attrs is a subset of a block's attributes, keyed by path, with plain Go values.
// A nested Attrs or other map is a subset too, and nil means that the attribute is not set.
// A slice must match in length and order.
type Attrs map[string]any

// Matches reports whether the block has all of want.
func (b Block) Matches(want Attrs) bool { return len(b.mismatches(want)) == 0 }

// Expect fails the test, with every difference, unless the block has all of want.
func (b Block) Expect(want Attrs) {
	b.t.Helper()
	if wrong := b.mismatches(want); len(wrong) > 0 {
		b.t.Errorf("%s:\n  %s", b.Address, strings.Join(wrong, "\n  "))
	}
}

func (b Block) verdict(want Attrs) string {
	if wrong := b.mismatches(want); len(wrong) > 0 {
		return strings.Join(wrong, "; ")
	}
	return "matches"
}

func (b Block) mismatches(want Attrs) []string {
	var plain object
	if err := json.Unmarshal([]byte(encode(want)), &plain); err != nil {
		panic(err) // It was just encoded.
	}
	return compare("", b.value, plain)
}

func compare(path string, got, want any) (wrong []string) {
	switch want := want.(type) {
	case object:
		if blocks := asList(got); len(blocks) == 1 && isObject(blocks[0]) || path == "" {
			for _, key := range slices.Sorted(maps.Keys(want)) {
				wrong = append(wrong, compare(strings.TrimPrefix(path+"."+key, "."), find(got, key), want[key])...)
			}
			return wrong
		}
	case []any:
		if _, isList := got.([]any); (isList || isObject(got)) && len(asList(got)) == len(want) {
			for i, element := range asList(got) {
				wrong = append(wrong, compare(fmt.Sprintf("%s[%d]", path, i), element, want[i])...)
			}
			return wrong
		}
	default:
		if got == want {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %s, want %s", path, show(got), show(want))}
}

func isObject(value any) bool {
	_, is := value.(object)
	return is
}

func show(value any) string {
	if value == nil {
		return "unset"
	}
	return encode(value)
}
