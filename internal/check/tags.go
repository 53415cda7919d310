package check

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/lazy"
	"github.com/genhcl/genhcl/tf"
)

func tags(field reflect.Value) error {
	all, _ := reflect.TypeAssert[tf.Map](field)
	var problems Problems
	problems.Nest("", TagsFit(all))
	for key, value := range all.Known() {
		problems.addKey(key, tag(key, value))
	}
	if len(problems) == 0 {
		return all.Expression().Err()
	}
	return problems.Err()
}

// addKey adds a problem with a map's key, which may hold dots.
func (ps *Problems) addKey(key string, err error) {
	if err != nil {
		ps.At([]string{key}, err)
	}
}

// TagsFit reports what keeps tags from standing on one resource, along with those
// that it inherits and may override.
func TagsFit(own tf.Map, inherited ...tf.Map) error {
	if own.IsEmpty() {
		return nil
	}
	spellings := map[string]string{}
	for _, other := range inherited {
		for key := range other.Known() {
			spellings[strings.ToLower(key)] = key
		}
	}
	var problems Problems
	before := len(spellings)
	for key := range own.Known() {
		if twin, ok := spellings[strings.ToLower(key)]; ok && twin != key {
			problems.addKey(key, fmt.Errorf("is the same key as %q to IAM, which ignores case", twin))
		}
		spellings[strings.ToLower(key)] = key
	}
	switch total := len(spellings); {
	case total <= facts.MaxTags || before > facts.MaxTags:
	case before > 0:
		problems.Addf("", "%d tags with the %d that are inherited, AWS allows %d", total, before, facts.MaxTags)
	default:
		problems.Addf("", "%d tags, AWS allows %d", total, facts.MaxTags)
	}
	return problems.Err()
}

func tag(key string, given tf.String) error {
	value, _ := given.Literal()
	switch {
	case given.IsZero():
		return errNoValue
	case given.IsExpression() && given.Err() != nil:
		return given.Err()
	case !utf8.ValidString(key) || !utf8.ValidString(value):
		return errors.New("is not UTF-8")
	}
	if err := tagKey(key); err != nil {
		return err
	}
	if err := tagCharacters(key, value); err != nil && !placeholder.MatchString(key+" "+value) {
		return err
	}
	return fits(value, "AWS", facts.MaxTagValue)
}

func tagKey(key string) error {
	switch {
	case key == "":
		return errors.New("a tag needs a key")
	case strings.HasPrefix(strings.ToLower(key), "aws:"):
		return errors.New(`AWS reserves the prefix "aws:"`)
	}
	if err := fits(key, "AWS", facts.MaxTagKey); err != nil {
		return fmt.Errorf("the key has %w", err)
	}
	return nil
}

var (
	// Every tag that we write may reach IAM or SQS.
	unusualInTag = lazy.Regexp("[^" + facts.TagCharacters + "]")
	placeholder  = lazy.Regexp(Placeholder)
)

// Placeholder is a regular expression for the start of what a later step may fill in.
const Placeholder = `[$%][{]`

func tagCharacters(key, value string) error {
	// Terraform joins a letter and its accent before AWS sees them.
	if found := unusualInTag.Get().FindString(norm.NFC.String(key + " " + value)); found != "" {
		return fmt.Errorf("holds %q, but IAM and SQS take only letters, digits, spaces and _.:/=+-@", found)
	}
	return nil
}

// TagWarnings names the tags that hold a placeholder, such as ${HOME}. They are
// passed on as text, in case a later step fills them in.
func TagWarnings(all tf.Map) error {
	var warnings Problems
	for key, value := range all.Known() {
		text, _ := value.Literal()
		if err := tagCharacters(key, text); err != nil {
			warnings.addKey(key, fmt.Errorf("%w; it is passed on as text, so expect apply to fail unless something replaces it first", err))
		}
	}
	return warnings.Err()
}
