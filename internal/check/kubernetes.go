package check

import (
	"fmt"
	"math"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/genhcl/genhcl/tf"
)

const (
	dnsName         = dnsLabel + `(\.` + dnsLabel + `)*`
	labelName       = `[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?`
	labelAllows     = "up to 63 letters, digits and -_. that start and end with a letter or digit"
	quantityPattern = `\+?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,2})?`
	periodPattern   = `(\d+[smh])+`
)

var (
	qualifiedName = Matching(`^(`+dnsName+`/)?`+labelName+`$`,
		"is not a label's key: an optional domain and /, then "+labelAllows)
	labelKey = qualifiedName.With(func(key string) error {
		if domain, _, found := strings.Cut(key, "/"); found && len(domain) > 253 {
			return Length(domain, "Kubernetes, for a key's domain,", 253)
		}
		return qualifiedName.Validate(key)
	})
	resourceName = Form{
		Validate: labelKey.Validate, Pattern: labelKey.Pattern,
		Words: "a resource such as cpu, memory or nvidia.com/gpu",
	}
	labelValue = Matching(`^(`+labelName+`)?$`, "is not a label's value: "+labelAllows)
	taintValue = Matching(labelValue.Pattern, "is not a taint's value: "+labelAllows)
	quantity   = Matching(`^`+quantityPattern+`$`, "is not a quantity such as 100, 250m or 64Gi")

	price = Matching(`^\d+(\.\d+)?$`,
		"is not a price such as 0.25; for a change of price, use priceAdjustment")
	priceAdjustment = Matching(`^([+-]\d*\.?\d+|\+\d*\.?\d+%|-\d{1,2}(\.\d+)?%|-100%)$`,
		"is not an amount or a percentage that starts with + or -, such as +0.05 or -30%; the least is -100%")

	period = durationForm(Matching(`^`+periodPattern+`$`,
		"is not a duration in h, m and s, such as 48h or 1h30m"))
	periodOrNever = durationForm(Matching(`^(`+periodPattern+`|Never)$`,
		"is not Never or a duration in h, m and s, such as 720h or 1m30s"))
	budgetPeriod = durationForm(Matching(`^(\d+[hm]|\d+h\d+m)(0s)?$`,
		"is not a duration in h and m, such as 8h or 1h30m"))
	gracePeriod = durationForm(Matching(`^\d`, "is not a duration such as 90s or 1m30s"))
	budgetNodes = Matching(`^((100|\d{1,2})%|\d+)$`, "is not a number of nodes, or a percentage from 0% to 100%")

	timestamp = Accepting(isTimestamp, "is not a time such as 2025-01-31T12:00:00Z").
			Where(`can(timeadd(%[1]s, "0s"))`, "a time such as 2025-01-31T12:00:00Z")
	ipAddress = Accepting(isIPAddress, "is not an IP address").Where(`can(cidrhost("${%[1]s}/32", 0))`, "an IP address")

	reservable = oneOf("a resource that the kubelet reserves", "cpu", "memory", "ephemeral-storage", "pid")
	signal     = oneOf("an eviction signal",
		"memory.available", "nodefs.available", "nodefs.inodesFree",
		"imagefs.available", "imagefs.inodesFree", "pid.available")
	threshold = Matching(`^((\d{1,2}(\.\d{1,2})?|100(\.00?)?)%|`+quantityPattern+`)$`,
		"is not a quantity such as 500Mi, or a percentage such as 10%")

	// Karpenter uses the name of a node pool or node class as a label value, which is limited to 63 characters.
	objectName = Name("Karpenter", 63, `^`+dnsName+`$`, dnsAllows+", or several such names joined by dots")
)

// ObjectName validates the name of a node pool or a node class.
func ObjectName(name string) error { return objectName.Validate(name) }

// oneOf returns a Form that accepts only the allowed words. what describes the words in the error, such as "an eviction
// signal".
func oneOf(what string, allowed ...string) Form {
	pattern := "^(" + strings.ReplaceAll(strings.Join(allowed, "|"), ".", `\.`) + ")$"
	return Matching(pattern, "is not "+what+": "+strings.Join(allowed, ", "))
}

// durationForm returns a copy of f that also requires time.ParseDuration to accept the text, because Karpenter parses
// it with that function. A regular expression alone cannot reject a duration that overflows.
func durationForm(f Form) Form {
	return f.With(func(text string) error {
		if err := f.Validate(text); err != nil || text == "Never" {
			return err
		}
		if _, err := time.ParseDuration(text); err != nil {
			return fmt.Errorf("%q is not a valid duration: it needs a unit, and must be under 290 years", text)
		}
		return nil
	})
}

func isTimestamp(text string) bool {
	_, err := time.Parse(time.RFC3339, text)
	return err == nil
}

func isIPAddress(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

// ImageCollection returns an error unless the kubelet's high threshold for image garbage collection is above the low
// threshold. If either is nil, there is no error.
func ImageCollection(high, low *int) error {
	if high != nil && low != nil && *high <= *low {
		return Under("imageGCHighThresholdPercent",
			fmt.Errorf("is %d, and must be above imageGCLowThresholdPercent, %d", *high, *low))
	}
	return nil
}

// Thresholds validates a map from eviction signals to quantities or percentages, like the validate tag "thresholds".
func Thresholds(signals tf.Map) error { return EachEntry(signals, signal, threshold) }

// Labels validates a map of Kubernetes labels, like the validate tag "labels".
func Labels(labels tf.Map) error { return EachEntry(labels, labelKey, labelValue) }

// Annotations validates a map of Kubernetes annotations. Unlike in a label, Kubernetes ignores the case of a key.
func Annotations(annotations tf.Map) error {
	anyCase := labelKey.With(func(key string) error { return labelKey.Validate(strings.ToLower(key)) })
	return EachEntry(annotations, anyCase, AnyText)
}

// IsQuantity reports whether text is a Kubernetes quantity that is not negative, such as 250m or 64Gi.
func IsQuantity(text string) bool { return quantity.Validate(text) == nil }

// Exceeds reports whether quantity is larger than other. It returns false if either is not a Kubernetes quantity.
func Exceeds(quantity, other string) bool { return parseQuantity(quantity) > parseQuantity(other) }

// Quantity returns the number that a Kubernetes quantity stands for, or NaN for text that is not a quantity.
func Quantity(text string) float64 { return parseQuantity(text) / 1e9 }

// parseQuantity returns a Kubernetes quantity in billionths, which is the precision of Kubernetes. It returns NaN for
// text that is not a quantity.
func parseQuantity(quantity string) float64 {
	base, power := 1000.0, 0
	text, binary := strings.CutSuffix(quantity, "i")
	if binary {
		base = 1024
	}
	if last := len(text) - 1; last > 0 {
		// The string lists the suffixes in order of size, with a dot for no suffix. A suffix's distance from the dot is
		// its power of the base: M is 2, and m is -1.
		if at := strings.Index("num.KMGTPE", strings.ReplaceAll(text[last:], "k", "K")); at >= 0 {
			text, power = text[:last], at-len("num")
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return math.Round(number * math.Pow(base, float64(power)) * 1e9)
}
