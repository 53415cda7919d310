package tf

// This file breaks a long expression into lines. It works on valid source of one line that is formatted like terraform
// fmt, so it only needs to tell brackets and quotes apart. HCL's own scanner would take most of a fleet's time.

import (
	"slices"
	"strings"
)

// maxLineWidth is the width beyond which a line is broken, if it can be.
const maxLineWidth = 120

// operatorLevels lists the operators at which an expression is broken, from the lowest precedence to the highest.
var operatorLevels = [][]string{{" ? ", " : "}, {" || "}, {" && "}, {" == ", " != "}}

// longLine is an expression that is too long for its line, with the state of the writer.
type longLine struct {
	source        string
	column, depth int
	wrapsText     bool
}

// wrapped returns the lines of an expression. Every cluster of a fleet has the same long messages.
var wrapped func(longLine) []byte

func init() { // as an initializer, this would refer to itself through the writer
	wrapped = memoize(func(line longLine) []byte {
		w := hclWriter{depth: line.depth, wrapsText: line.wrapsText}
		w.wrap(line.column, line.source)
		return w.out
	})
}

// wrap writes an expression that starts at the given column, on several lines if it does not fit on one.
func (w *hclWriter) wrap(column int, source string) {
	if column+len(source) <= maxLineWidth {
		w.text(source)
		return
	}
	operands, operators := splitOperation(source)
	if len(operators) == 0 {
		w.wrapOperand(column, source)
		return
	}
	const shortOperand = 8 // such as "" or null, which may follow the closing bracket of a long call
	if len(operands) == 2 && len(operands[1]) <= shortOperand && strings.HasSuffix(operands[0], ")") {
		w.wrap(column+len(source)-len(operands[0]), operands[0])
		w.text(source[len(operands[0]):])
		return
	}
	w.open('(')
	w.wrapLines(source)
	w.close(')')
}

// wrapLines writes an expression on lines of its own, inside brackets that are already open.
func (w *hclWriter) wrapLines(source string) {
	operands, operators := []string{source}, []string(nil)
	if 2*w.depth+len(source) > maxLineWidth {
		operands, operators = splitOperation(source)
	}
	for i, operand := range operands {
		start := len(w.out)
		w.indent()
		if i > 0 {
			w.text(operators[i-1][1:])
		}
		w.wrap(len(w.out)-start, operand)
		w.text("\n")
	}
}

// wrapOperand writes a long expression that has no operator from [operatorLevels].
func (w *hclWriter) wrapOperand(column int, source string) {
	at := strings.IndexAny(source, openers)
	isCall := at > 0 && source[at] == '(' && isIdentifier(source[:at])
	if (at != 0 && !isCall) || endOf(source, at) != len(source) || strings.HasSuffix(source, "...)") {
		w.text(source)
		return
	}
	inner := source[at+1 : len(source)-1]
	if source[at] == '"' {
		w.wrapText(inner)
		return
	}
	inner = strings.Trim(inner, ", ")
	items, _ := splitOutside(inner, ", ")
	switch {
	case inner == "":
		w.text(source)
	case source[at] == '(':
		w.wrapCall(column, source[:at], items)
	case strings.HasPrefix(inner, "for "):
		w.wrapLoop(source, inner)
	case source[at] == '[':
		w.wrapItems('[', items, ']')
	default:
		w.wrapObject(source, items)
	}
}

// wrapCall writes a call, or an expression in parentheses if function is empty.
func (w *hclWriter) wrapCall(column int, function string, args []string) {
	w.text(function)
	last, before := args[len(args)-1], strings.Join(append(slices.Clone(args[:len(args)-1]), ""), ", ")
	_, operators := splitOperation(last)
	isCollection := strings.ContainsAny(last[:1], "[{") && column+len(function)+len(before) < maxLineWidth/2
	switch {
	case len(operators) == 0 && (isCollection || (len(args) == 1 && strings.HasSuffix(last, ")"))):
		w.text("(" + before)
		w.wrapOperand(column+len(function)+len(before)+len("("), last)
		w.text(")")
	case len(args) == 1:
		w.open('(')
		w.wrapLines(last)
		w.close(')')
	default:
		w.wrapItems('(', args, ')')
	}
}

func (w *hclWriter) wrapItems(opening byte, items []string, closing byte) {
	w.open(opening)
	for _, item := range items {
		w.indent()
		w.wrap(2*w.depth+len(","), item)
		w.text(",\n")
	}
	w.close(closing)
}

// wrapLoop writes a for expression. It breaks only the plain form, [for x in list : value].
func (w *hclWriter) wrapLoop(source, inner string) {
	pieces, separators := splitOutside(inner, " : ", " ? ", " if ")
	if source[0] != '[' || len(separators) == 0 || separators[0] != " : " || slices.Contains(separators, " if ") {
		w.text(source)
		return
	}
	w.open('[')
	w.indent()
	w.text(pieces[0] + " :\n")
	w.wrapLines(inner[len(pieces[0])+len(" : "):])
	w.close(']')
}

func (w *hclWriter) wrapObject(source string, items []string) {
	fields := make([]attribute, len(items))
	for i, item := range items {
		sides, _ := splitOutside(item, " = ")
		if len(sides) != 2 {
			w.text(source)
			return
		}
		fields[i] = attribute{name: sides[0], value: keyword{&expression{source: sides[1]}}}
	}
	w.open('{')
	w.assignments(fields, false)
	w.close('}')
}

// wrapText writes the source between a string's quotes as a call of join, which gives the same string. A heredoc would
// add line breaks to it.
func (w *hclWriter) wrapText(inner string) {
	lines := []string{inner}
	if w.wrapsText && !strings.Contains(inner, "%{") && !strings.Contains(inner, "~") {
		lines = breakWords(inner, hideInterpolations(inner), maxLineWidth-2*(w.depth+1)-len(`"",`))
	}
	if len(lines) == 1 {
		w.text(`"` + inner + `"`)
		return
	}
	w.text(`join(" ", `)
	w.open('[')
	for _, line := range lines {
		w.indent()
		if strings.HasPrefix(line, "${") && endOf(line, len("$")) == len(line) {
			w.text(strings.TrimSpace(line[len("${") : len(line)-len("}")]))
		} else {
			w.out = append(append(append(w.out, '"'), line...), '"')
		}
		w.text(",\n")
	}
	w.close(']')
	w.text(")")
}
