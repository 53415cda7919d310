package rules

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

func tags(all tf.Map) error {
	var problems check.Problems
	problems.Nest("", TagsFit(all))
	for key, value := range all.Known() {
		problems.AtKey(key, tag(key, value))
	}
	if len(problems) == 0 {
		return all.Expression().Err()
	}
	return problems.Err()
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
	var problems check.Problems
	before := len(spellings)
	for key := range own.Known() {
		if twin, ok := spellings[strings.ToLower(key)]; ok && twin != key {
			problems.AtKey(key, fmt.Errorf("is the same key as %q to IAM, which ignores case", twin))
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
		return check.ErrNoValue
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
	return check.Length(value, "AWS", facts.MaxTagValue)
}

func tagKey(key string) error {
	switch {
	case key == "":
		return errors.New("a tag needs a key")
	case strings.HasPrefix(strings.ToLower(key), "aws:"):
		return errors.New(`AWS reserves the prefix "aws:"`)
	}
	if err := check.Length(key, "AWS", facts.MaxTagKey); err != nil {
		return fmt.Errorf("the key has %w", err)
	}
	return nil
}

var (
	// Every tag that we write may reach IAM or SQS.
	unusualInTag = regexp.MustCompile("[^" + facts.TagCharacters + "]")
	placeholder  = regexp.MustCompile(Placeholder)
)

// Placeholder is a regular expression for the start of what a later step may fill in.
const Placeholder = `[$%][{]`

func tagCharacters(key, value string) error {
	// Terraform joins a letter and its accent before AWS sees them.
	if found := unusualInTag.FindString(norm.NFC.String(key + " " + value)); found != "" {
		return fmt.Errorf("holds %q, but IAM and SQS take only letters, digits, spaces and _.:/=+-@", found)
	}
	return nil
}

// TagWarnings names the tags that hold a placeholder, such as ${HOME}. They are
// passed on as text, in case a later step fills them in.
func TagWarnings(all tf.Map) error {
	var warnings check.Problems
	for key, value := range all.Known() {
		text, _ := value.Literal()
		if err := tagCharacters(key, text); err != nil {
			warnings.AtKey(key, fmt.Errorf("%w; it is passed on as text, so expect apply to fail unless something replaces it first", err))
		}
	}
	return warnings.Err()
}
