package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

var (
	subnetID = check.ID("subnet", "a subnet")
	account  = check.Matching(`^\d{12}$`, "is not an account ID of 12 digits")

	aliasSyntax = check.Matching(`^((al2|al2023|bottlerocket)@[^\s$@]+|windows20(19|22|25)@latest)$`,
		"is not FAMILY@VERSION: al2023, bottlerocket or al2 with a version or latest; "+
			"or windows2019, windows2022 or windows2025 with latest")
	alias = check.Form{Pattern: aliasSyntax.Pattern, MaxLength: 30, Validate: func(text string) error {
		return cmp.Or(aliasSyntax.Validate(text), check.Length(text, "Karpenter", 30))
	}}
)

// nameNotARN returns a copy of the Form that rejects an ARN, with an error that shows the name to write instead.
func nameNotARN(name check.Form) check.Form {
	return name.With(func(text string) error {
		if strings.HasPrefix(text, "arn:") {
			return fmt.Errorf("must be a name, not an ARN; write %s", text[strings.LastIndex(text, "/")+1:])
		}
		return name.Validate(text)
	})
}

// instanceTags validates the tags of a node class. It allows more characters than [tags], because these tags go only to
// EC2, and not to IAM or SQS.
func instanceTags(entries tf.Map) error {
	key := check.Form{Validate: tagKey}
	value := check.Form{Validate: func(value string) error { return check.Length(value, "AWS", facts.MaxTagValue) }}
	return cmp.Or(check.EachEntry(entries, key, value), check.Entries(entries, facts.MaxTags, "AWS"))
}

var (
	volumeSizePattern = regexp.MustCompile(`^([1-9]\d{0,4})(Gi?|Ti?)$`)
	volumeSizeForm    = check.Form{
		Pattern: volumeSizePattern.String(), Words: "a whole number of Gi, G, Ti or T, such as 100Gi",
	}.Where(`try(regex("^\\d+", %[1]s) <= { Gi = 59000, G = 64000, Ti = 58, T = 64 }[regex("\\D+$", %[1]s)], true)`,
		"at most 59000Gi, 64000G, 58Ti or 64T")
	maxVolumeSize = map[string]int{"Gi": 59000, "G": 64000, "Ti": 58, "T": 64}
)

func volumeSize(text string) error {
	match := volumeSizePattern.FindStringSubmatch(text)
	if match == nil {
		return fmt.Errorf("%q is not %s", text, volumeSizeForm.Words)
	}
	size, _ := strconv.Atoi(match[1])
	if limit := maxVolumeSize[match[2]]; size > limit {
		return fmt.Errorf("%s is too large: Karpenter allows %d%s", text, limit, match[2])
	}
	if match[2] == "Ti" && size > 10 && size < 58 && size%10 > 7 {
		return fmt.Errorf("%s is within the limit, but Karpenter's CRD rejects it; write %dGi", text, size*1024)
	}
	return nil
}
