package config

import (
	"strings"

	"github.com/goccy/go-yaml/token"
)

const (
	maxBlankLines = 100
	maxLineTabs   = 100
	maxMergeKeys  = 5000
)

// checkYAMLLines runs before the lexer, which takes quadratic time over each of these.
func checkYAMLLines(lines []string) *Problem {
	blanks, merges := 0, 0
	for i, line := range lines {
		blanks++
		if strings.TrimSpace(line) != "" {
			blanks = 0
		}
		merges += strings.Count(line, "<<")
		switch {
		case blanks > maxBlankLines:
			return faultf(i+1, "more than the limit of %d blank lines follow one another", maxBlankLines)
		case strings.Count(line, "\t") > maxLineTabs:
			return faultf(i+1, "the line has more than the limit of %d tabs", maxLineTabs)
		case merges > maxMergeKeys:
			return faultf(i+1, "the file has more than the limit of %d << marks", maxMergeKeys)
		}
	}
	return nil
}

// A yamlOutline follows the nesting of tokens ahead of the parser, whose time is quadratic in a
// map's keys, and which gives every value a copy of its whole path.
type yamlOutline struct {
	levels []yamlLevel
	flow   int // open brackets
	values int
	// prefixes counts the tags and anchors in a row, which the parser also nests.
	prefixes int
}

type yamlLevel struct {
	column   int // 0 for a bracket
	keys     int
	keyBytes int
}

func (o *yamlOutline) add(t, previous *token.Token) *Problem {
	switch t.Type {
	case token.SequenceStartType, token.MappingStartType:
		o.levels = append(o.levels, yamlLevel{})
		o.flow++
	case token.SequenceEndType, token.MappingEndType:
		o.closeBracket()
	case token.CollectEntryType:
		o.closeBlocks(0)
		o.values++
	case token.SequenceEntryType, token.MappingKeyType:
		o.enter(t.Position.Column)
	case token.MappingValueType:
		level := o.enter(previous.Position.Column)
		level.keys++
		level.keyBytes = len(previous.Value)
	case token.TagType, token.AnchorType:
		o.prefixes++
	default:
		return nil
	}
	return o.check(t.Position.Line)
}

// enter starts an entry of the list or map at a column.
func (o *yamlOutline) enter(column int) *yamlLevel {
	column = max(column, 1)
	o.prefixes = 0
	if o.flow == 0 {
		o.values++
	}
	o.closeBlocks(column)
	if len(o.levels) == 0 || o.levels[len(o.levels)-1].column != column {
		o.levels = append(o.levels, yamlLevel{column: column})
	}
	return &o.levels[len(o.levels)-1]
}

// closeBlocks ends the levels that are indented beyond a column, back to the innermost bracket.
func (o *yamlOutline) closeBlocks(column int) {
	o.prefixes = 0
	for len(o.levels) > 0 && o.levels[len(o.levels)-1].column > column {
		o.levels = o.levels[:len(o.levels)-1]
	}
}

func (o *yamlOutline) closeBracket() {
	if o.flow > 0 {
		o.closeBlocks(0)
		o.levels = o.levels[:len(o.levels)-1]
		o.flow--
		o.values++
	}
}

func (o *yamlOutline) check(line int) *Problem {
	depth, pathBytes := o.prefixes, 0
	for i, level := range o.levels {
		if level.keys > maxMapKeys {
			return faultf(line, "a map has more than the limit of %d keys", maxMapKeys)
		}
		pathBytes += level.keyBytes
		// A bracket and the entry directly inside it are one level.
		if i == 0 || level.column == 0 || o.levels[i-1].column != 0 {
			depth++
		}
	}
	if pathBytes > maxPathBytes {
		return faultf(line, "the keys that lead here are longer than the limit of %d bytes", maxPathBytes)
	}
	return checkSize(line, depth, o.values)
}
