package check

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/lazy"
	"github.com/genhcl/genhcl/tf"
)

func ec2ID(prefix, what string) form {
	return matching(`^`+prefix+`-[0-9a-z]+$`, "is not "+what+" ID such as "+prefix+"-0123456789abcdef0")
}

var (
	subnetID        = ec2ID("subnet", "a subnet")
	securityGroupID = ec2ID("sg", "a security group")
	account         = matching(`^\d{12}$`, "is not an account ID of 12 digits")

	// selectorText is matched against what is in the account, so a placeholder would find nothing.
	selectorText = policyText(form{judge: func(text string) error {
		if text == "" {
			return errors.New(`is empty; a selector needs a value, or "*" for any`)
		}
		return leftover(text)
	}})

	aliasShape = matching(`^((al2|al2023|bottlerocket)@[^\s$@]+|windows20(19|22|25)@latest)$`,
		"is not FAMILY@VERSION: al2023, bottlerocket or al2 with a version or latest; or windows2019, windows2022 or windows2025 with latest")
	alias = form{pattern: aliasShape.pattern, longest: 30, judge: func(text string) error {
		return cmp.Or(aliasShape.judge(text), fits(text, "Karpenter", 30))
	}}
)

func nameNotARN(name nameRule) form {
	f := name.form()
	f.judge = func(text string) error {
		if strings.HasPrefix(text, "arn:") {
			return fmt.Errorf("takes a name and no ARN; write %s", text[strings.LastIndex(text, "/")+1:])
		}
		return name.check(text)
	}
	return f
}

func selectorTags(field reflect.Value) error {
	return cmp.Or(mapOf(selectorText, selectorText).judge(field), atMost(field, 20, "Karpenter"))
}

// instanceTags is looser than [tags], since these reach EC2 alone.
func instanceTags(field reflect.Value) error {
	key := form{judge: tagKey}
	value := form{judge: func(value string) error { return fits(value, "AWS", facts.MaxTagValue) }}
	return cmp.Or(mapOf(key, value).judge(field), atMost(field, facts.MaxTags, "AWS"))
}

func atMost(field reflect.Value, most int, service string) error {
	entries, _ := reflect.TypeAssert[tf.Map](field)
	return Entries(entries, most, service)
}

// Entries reports a map with more entries than a service allows.
func Entries(entries tf.Map, most int, service string) error {
	count := 0
	for range entries.Known() {
		count++
	}
	if count > most {
		return fmt.Errorf("has %d entries, and %s allows %d", count, service, most)
	}
	return nil
}

var (
	volumeSizePattern = lazy.Regexp(`^([1-9]\d{0,4})(Gi?|Ti?)$`)
	largestVolume     = map[string]int{"Gi": 59000, "G": 64000, "Ti": 58, "T": 64}
)

func volumeSize(text string) error {
	match := volumeSizePattern.Get().FindStringSubmatch(text)
	if match == nil {
		return fmt.Errorf("%q is not a whole number of Gi, G, Ti or T, such as 100Gi", text)
	}
	size, _ := strconv.Atoi(match[1])
	if most := largestVolume[match[2]]; size > most {
		return fmt.Errorf("%s is too large: Karpenter allows %d%s", text, most, match[2])
	}
	if match[2] == "Ti" && size > 10 && size < 58 && size%10 > 7 {
		return fmt.Errorf("%s falls in a gap of the CRD's pattern; write %dGi", text, size*1024)
	}
	return nil
}
