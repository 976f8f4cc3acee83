package config

import "unicode"

const (
	maxFileBytes = 1 << 20
	maxDepth     = 32
	maxValues    = 50_000
	maxLexemes   = 300_000
	maxMapKeys   = 10_000
	// maxPathBytes bounds the keys that lead to one value, together.
	maxPathBytes = 1024
	// maxAliasBytes bounds what all aliases stand for, counting valueBytes for each value besides its text.
	maxAliasBytes = 16 << 20
	valueBytes    = 64

	maxProblemsShown = 50
	maxBytesShown    = 64
	maxSuggestions   = 1000
)

// checkSize refuses a file that has grown past the limits common to all formats.
func checkSize(line, depth, values int) *Problem {
	switch {
	case depth > maxDepth:
		return faultf(line, "values are nested deeper than the limit of %d levels", maxDepth)
	case values > maxValues:
		return faultf(line, "the file has more than the limit of %d values", maxValues)
	}
	return nil
}

// checkLexemes bounds the memory of the YAML and HCL lexers, which hold all their tokens
// before any other limit can be checked.
func checkLexemes(text string) *Problem {
	count, line, inWord := 0, 1, false
	for _, r := range text {
		letter := r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
		if r != ' ' && (!letter || !inWord) {
			count++
		}
		inWord = letter
		if count > maxLexemes {
			return faultf(line, "the file has more than the limit of %d words, signs and line ends", maxLexemes)
		}
		if r == '\n' {
			line++
		}
	}
	return nil
}
