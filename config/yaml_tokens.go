package config

import (
	"strings"

	"github.com/goccy/go-yaml/token"
)

// onlyDocument returns the tokens of the file's content, without comments, directives and
// document markers. Given the markers, the parser drops whatever follows two in a row.
func onlyDocument(tokens token.Tokens) (token.Tokens, *Problem) {
	content, ended, directiveLine := tokens[:0], false, 0
	for _, t := range tokens {
		switch {
		case t.Type == token.CommentType || t.Position.Line == directiveLine:
		case t.Type == token.DocumentHeaderType || t.Type == token.DocumentEndType:
			ended = len(content) > 0
		case ended:
			return nil, faultf(t.Position.Line, "a second YAML document starts here; a file holds one config, so remove the --- above")
		case t.Type == token.DirectiveType && len(content) == 0:
			directiveLine = t.Position.Line
		default:
			content = append(content, t)
		}
	}
	return content, nil
}

// checkYAMLTokens refuses tabs, which the parser would misread, and what it would choke on:
// its time is quadratic in a map's keys, and every value holds a copy of its whole path.
func checkYAMLTokens(tokens token.Tokens, lines []string) *Problem {
	var (
		outline  yamlOutline
		previous *token.Token
	)
	for _, t := range tokens {
		line := t.Position.Line
		structural := t.Type == token.MappingValueType || t.Type == token.SequenceEntryType || t.Type == token.InvalidType
		if structural && outline.flow == 0 && line >= 1 && line <= len(lines) && indentedWithTab(lines[line-1]) {
			return faultf(line, "this line is indented with a tab; YAML needs spaces")
		}
		if fault := outline.add(t, previous); fault != nil {
			return fault
		}
		previous = t
	}
	return nil
}

func indentedWithTab(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, " "), "\t")
}

// A yamlOutline follows the nesting of a stream of tokens.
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
		if previous != nil {
			level := o.enter(previous.Position.Column)
			level.keys++
			level.keyBytes = len(previous.Value)
		}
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
