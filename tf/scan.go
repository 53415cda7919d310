package tf

// The functions in this file find the places at which wrap.go breaks source.

import "strings"

const openers = `"([{`

// endOf returns the offset just after the quote or bracket that closes the one at source[start].
func endOf(source string, start int) int {
	if source[start] == '"' {
		for i := start + 1; i < len(source); i = afterTextItem(source, i) {
			if source[i] == '"' {
				return i + 1
			}
		}
		return len(source)
	}
	for i := start + 1; i < len(source); i++ {
		switch source[i] {
		case '"', '(', '[', '{':
			i = endOf(source, i) - 1
		case ')', ']', '}':
			return i + 1
		}
	}
	return len(source)
}

// afterTextItem returns the offset after the byte, escape, interpolation or directive at offset i of a quoted string.
func afterTextItem(source string, i int) int {
	switch c := source[i]; {
	case c == '\\':
		return i + 2
	case c != '$' && c != '%':
	case strings.HasPrefix(source[i:], "$${") || strings.HasPrefix(source[i:], "%%{"):
		return i + len("$${")
	case strings.HasPrefix(source[i+1:], "{"):
		return endOf(source, i+1)
	}
	return i + 1
}

// splitOutside splits source at each separator that is outside all brackets and quotes. It returns the pieces of source,
// and in found the separator after each piece but the last.
func splitOutside(source string, separators ...string) (pieces, found []string) {
	start := 0
	for i := 0; i < len(source); i++ {
		switch source[i] {
		case '"', '(', '[', '{':
			i = endOf(source, i) - 1
		case ' ', ',':
			for _, separator := range separators {
				if strings.HasPrefix(source[i:], separator) {
					pieces, found = append(pieces, source[start:i]), append(found, separator)
					start = i + len(separator)
					i = start - 1
					break
				}
			}
		}
	}
	return append(pieces, source[start:]), found
}

// splitOperation splits source at its operators of the lowest precedence, so that each operand is a whole expression.
func splitOperation(source string) (operands, operators []string) {
	for _, level := range operatorLevels {
		if operands, operators = splitOutside(source, level...); len(operators) > 0 {
			break
		}
	}
	return operands, operators
}

// hideInterpolations returns the source between a string's quotes with no spaces inside ${...}, at the same length.
func hideInterpolations(text string) string {
	hidden := []byte(text)
	for i := 0; i < len(text); {
		end := afterTextItem(text, i)
		for j := i + 1; j < end; j++ {
			hidden[j] = '_'
		}
		i = end
	}
	return string(hidden)
}

// breakWords splits text into lines of at most width bytes, as far as it can, so that joining the lines with spaces
// gives text again. It breaks only where the string spaces, which is as long as text, has a space, and prefers the end
// of a sentence.
func breakWords(text, spaces string, width int) (lines []string) {
	for width > 0 && len(text) > width {
		at := strings.LastIndex(spaces[:width+1], ". ") + len(".")
		if at < width/3 {
			at = strings.LastIndexByte(spaces[:width+1], ' ')
		}
		if at <= 0 {
			at = width + strings.IndexByte(spaces[width:], ' ')
			if at < width {
				break
			}
		}
		lines, text, spaces = append(lines, text[:at]), text[at+1:], spaces[at+1:]
	}
	return append(lines, text)
}
