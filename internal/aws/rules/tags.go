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
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

func tags(entries tf.Map) error {
	var problems check.Problems
	problems.Nest("", TagsFit(entries))
	for key, value := range entries.Known() {
		problems.AtKey(key, tag(key, value))
	}
	if len(problems) == 0 {
		return entries.Expression().Err()
	}
	return problems.Err()
}

// TagsFit validates a resource's tags together with the tags that the resource inherits and may override. It returns an
// error if there are too many tags in total, or if two keys differ only in case.
func TagsFit(resourceTags tf.Map, inherited ...tf.Map) error {
	if resourceTags.IsEmpty() {
		return nil
	}
	spellings := map[string]string{} // maps each tag key in lower case to the key as the user wrote it
	for _, parentTags := range inherited {
		for key := range parentTags.Known() {
			spellings[strings.ToLower(key)] = key
		}
	}
	var problems check.Problems
	inheritedCount := len(spellings)
	for key := range resourceTags.Known() {
		if other, ok := spellings[strings.ToLower(key)]; ok && other != key {
			problems.AtKey(key, fmt.Errorf("is the same key as %q, because IAM ignores case", other))
		}
		spellings[strings.ToLower(key)] = key
	}
	switch total := len(spellings); {
	case total <= facts.MaxTags || inheritedCount > facts.MaxTags: // too many inherited tags are reported elsewhere
	case inheritedCount > 0:
		problems.Addf("", "%d tags including the %d that are inherited, AWS allows %d",
			total, inheritedCount, facts.MaxTags)
	default:
		problems.Addf("", "%d tags, AWS allows %d", total, facts.MaxTags)
	}
	return problems.Err()
}

func tag(key string, tagValue tf.String) error {
	value, _ := tagValue.Literal()
	switch {
	case tagValue.IsZero():
		return check.ErrNoValue
	case tagValue.IsExpression() && tagValue.Err() != nil:
		return tagValue.Err()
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
	// Any tag may end up on an IAM or SQS resource, so every tag must follow the rules of those two services, which are
	// the strictest.
	invalidInTag = regexp.MustCompile("[^" + facts.TagCharacters + "]")
	placeholder  = regexp.MustCompile(Placeholder)
)

// Placeholder is a regular expression for the start of a template variable, such as ${HOME}, that another tool may fill
// in later.
const Placeholder = `[$%][{]`

func tagCharacters(key, value string) error {
	// Terraform normalizes text to NFC, which joins a letter and its accent, before it sends the text to AWS.
	if found := invalidInTag.FindString(norm.NFC.String(key + " " + value)); found != "" {
		return fmt.Errorf("contains %q, but IAM and SQS take only letters, digits, spaces and _.:/=+-@", found)
	}
	return nil
}

// TagWarnings returns a warning for each tag that contains a placeholder, such as ${HOME}. AWS rejects such a tag, but
// genhcl writes it unchanged, because another tool may fill in the placeholder first.
func TagWarnings(entries tf.Map) error {
	var warnings check.Problems
	for key, value := range entries.Known() {
		text, _ := value.Literal()
		if err := tagCharacters(key, text); err != nil {
			warnings.AtKey(key, warning.InvalidTag.Errorf("%v; it is passed on as text, "+
				"so expect apply to fail unless something replaces it first", err))
		}
	}
	return warnings.Err()
}
