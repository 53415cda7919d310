package check

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/genhcl/genhcl/tf"
)

// Form describes a kind of text, such as a role name or an ARN, and validates text of that kind.
type Form struct {
	Validate func(text string) error
	// Pattern and MaxLength go into the JSON Schema. They must accept all text that Validate accepts, and may be unset.
	Pattern   string
	MaxLength int
	// Words says what valid text is, for the validation of a module's input. It may be empty.
	Words string
	// Conditions are what the validation of a module's input tests beyond Pattern.
	Conditions []Condition
	// shortest and longest are the limits of a [Duration].
	shortest, longest time.Duration
}

// Condition is a test of text in Terraform's language. Test is a format in which %[1]s stands for the text, and Words
// says what passes.
type Condition struct{ Test, Words string }

// Where returns a copy of f with one more [Condition].
func (f Form) Where(test, words string) Form {
	f.Conditions = append(slices.Clip(f.Conditions), Condition{test, words})
	return f
}

// AnyText is the form that accepts all text.
var AnyText = Form{Validate: func(string) error { return nil }}

// Accepting returns a Form that accepts the text for which isValid returns true. For other text, the error is the
// quoted text followed by complaint, such as: "x" is not an IP address.
func Accepting(isValid func(text string) bool, complaint string) Form {
	words, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(complaint, "is not "), "must be "), "; ")
	return Form{Words: words, Validate: func(text string) error {
		if !isValid(text) {
			return fmt.Errorf("%q %s", text, complaint)
		}
		return nil
	}}
}

// Matching is like [Accepting], for text that must match a regular expression.
func Matching(pattern, complaint string) Form {
	f := Accepting(compileLater(pattern), complaint)
	f.Pattern = pattern
	return f
}

// Duration is like [Accepting], for a duration from minimum to maximum.
func Duration(minimum, maximum time.Duration, complaint string) Form {
	inRange := func(text string) bool {
		duration, err := time.ParseDuration(text)
		return err == nil && minimum <= duration && duration <= maximum
	}
	f := Accepting(inRange, complaint)
	f.Pattern, f.shortest, f.longest = `^\d`, minimum, maximum
	return f
}

// compileLater returns a match function that compiles the pattern on first use. A config uses few of the forms, and
// compiling them all would slow down every start.
func compileLater(pattern string) (matches func(text string) bool) {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(text string) bool { return compiled().MatchString(text) }
}

// With returns a copy of f that validates with another function. The copy keeps the other fields.
func (f Form) With(validate func(text string) error) Form {
	f.Validate = validate
	return f
}

var (
	bareReference    = regexp.MustCompile(`^(var|local|module|data)\.`)
	oneInterpolation = regexp.MustCompile(`^\$\{([^}]*)\}$`)
	shellVariable    = regexp.MustCompile(`\$\{[A-Z][A-Z0-9_]*\}|\$[A-Z][A-Z0-9_]+`)
	// interpolation matches a Terraform or CloudFormation variable, but not an IAM variable such as ${aws:username}.
	interpolation = regexp.MustCompile(`\$\{\s*(AWS::|(var|local|module|data|each|aws_\w+)\.)`)
)

// Check validates literal text against the form. If the value is a Terraform expression, Check validates only its
// syntax. If invalid text looks like a Terraform, CloudFormation or shell variable, the error says so.
func (f Form) Check(value tf.String) error {
	if value.IsExpression() {
		return value.Err()
	}
	literal, _ := value.Literal()
	err := f.Validate(literal)
	if err == nil {
		return value.Err()
	}
	const hint = "%q is read as a literal value; for a Terraform expression write {expr: %s}"
	switch whole := oneInterpolation.FindStringSubmatch(literal); {
	case strings.Contains(literal, "${AWS::"):
		return fmt.Errorf("%q contains a CloudFormation variable; write its value", literal)
	case shellVariable.MatchString(literal):
		return noShellVariable(literal)
	case whole != nil:
		return fmt.Errorf(hint, literal, whole[1])
	case HasInterpolation(literal):
		return fmt.Errorf(hint, literal, `'"`+literal+`"'`)
	case bareReference.MatchString(literal):
		return fmt.Errorf(hint, literal, literal)
	}
	return err
}

// noShellVariable returns an error if text contains a variable such as ${CLUSTER_NAME}. Users copy such variables from
// guides that expect a shell to replace them.
func noShellVariable(text string) error {
	if variable := shellVariable.FindString(text); variable != "" {
		return fmt.Errorf("contains %s, a leftover shell variable that nothing will fill in; write its value", variable)
	}
	return nil
}

// HasInterpolation reports whether text contains a Terraform or CloudFormation variable, such as ${var.name}.
func HasInterpolation(text string) bool { return interpolation.MatchString(text) }

// NoInterpolation returns a copy of f that also rejects text which contains a variable such as ${var.name}.
func (f Form) NoInterpolation() Form {
	return f.With(func(text string) error {
		if HasInterpolation(text) {
			return errors.New("contains ${...} that nothing would fill in; write the value itself")
		}
		return f.Validate(text)
	})
}
