package check

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/genhcl/genhcl/internal/aws"
)

func tags(field reflect.Value) error {
	all, _ := reflect.TypeAssert[map[string]string](field)
	var problems Problems
	if len(all) > aws.MaxTags {
		problems.Addf("", "%d tags, AWS allows %d", len(all), aws.MaxTags)
	}
	folded := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		err := tag(key, all[key])
		if twin, ok := folded[strings.ToLower(key)]; ok {
			err = fmt.Errorf("is the same key as %q to IAM, which ignores case", twin)
		}
		folded[strings.ToLower(key)] = key
		if err != nil {
			problems = append(problems, Problem{Path: []string{key}, Message: err.Error()})
		}
	}
	return problems.Err()
}

func tag(key, value string) error {
	switch {
	case key == "":
		return errors.New("a tag needs a key")
	case !utf8.ValidString(key) || !utf8.ValidString(value):
		return errors.New("is not UTF-8")
	case strings.HasPrefix(strings.ToLower(key), "aws:"):
		return errors.New(`AWS reserves the prefix "aws:"`)
	}
	if err := fits(key, "AWS", aws.MaxTagKey); err != nil {
		return fmt.Errorf("the key has %w", err)
	}
	return fits(value, "AWS", aws.MaxTagValue)
}

var unusualInTag = regexp.MustCompile(`[^\p{L}\p{N}\p{Z}_.:/=+@-]`)

// TagWarnings names the tags that hold a character which IAM and SQS do not list
// as allowed.
func TagWarnings(all map[string]string) Problems {
	var warnings Problems
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if found := unusualInTag.FindString(key + all[key]); found != "" {
			warnings = append(warnings, Problem{
				Path:    []string{key},
				Message: fmt.Sprintf("holds %q, so expect apply to fail: IAM and SQS take only letters, digits, spaces and _.:/=+-@", found),
			})
		}
	}
	return warnings
}
