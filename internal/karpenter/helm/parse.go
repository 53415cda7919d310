package helm

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/warning"
)

// checkOption checks the text that the controller gets for an option. subject starts each message, after "is".
func (r *review) checkOption(field, subject string, option releases.Option, text string) {
	hint := ""
	if option.Hint != "" {
		hint = "; " + option.Hint
	}
	if err := checkText(option, text); err != nil {
		r.problems.Addf(field, "is %s, %v", subject, err)
	}
	if option.Type == releases.URL && strings.HasPrefix(text, "http://") {
		r.warnings.Warnf(warning.UnusualSetting, field, "is %s, but an API server answers only over TLS, "+
			"so nodes cannot join at this address; write https://", subject)
	}
	if !hasNumericValue(option.Type) {
		return
	}
	number, err := parse(option.Type, text)
	bound := func(text string) float64 {
		if limit, err := parse(option.Type, text); err == nil {
			return limit
		}
		return math.NaN() // there is no such bound, and every comparison is false
	}
	switch {
	case err != nil && option.Variable == "":
		r.problems.Addf(field, "is %s, which the controller cannot parse, so it does not start; write %v%s",
			subject, err, hint)
	case err != nil:
		r.warnings.Warnf(warning.MisreadValue, field,
			"is %s, which Karpenter cannot parse, so it silently uses its default; write %v%s", subject, err, hint)
	case number < bound(option.Min):
		r.problems.Addf(field, "is %s, and must be at least %s, or the controller does not start%s",
			subject, option.Min, hint)
	case number >= bound(option.Limit) || math.IsNaN(number):
		r.problems.Addf(field, "is %s, and must be below %s, or Karpenter can launch no node%s",
			subject, option.Limit, hint)
	case number < bound(option.UsualMin) || number > bound(option.UsualMax):
		r.warnings.Warnf(warning.UnusualSetting, field,
			"is %s, which is far from the default, %s, and probably a mistake%s", subject, option.Default, hint)
	}
}

func hasNumericValue(t releases.OptionType) bool {
	return t == releases.Boolean || t == releases.Integer || t == releases.Number || t == releases.Duration
}

// parse reads text as the controller does, and returns a number by which values can be compared. The error says what
// to write instead.
func parse(t releases.OptionType, text string) (number float64, err error) {
	var want string
	switch t {
	case releases.Boolean:
		var on bool
		if on, err = strconv.ParseBool(text); on {
			number = 1
		}
		want = "true or false"
	case releases.Integer:
		var whole int
		whole, err = strconv.Atoi(text)
		number, want = float64(whole), "a whole number"
		if strings.Contains(text, "e+") {
			want += " in quotes, because Helm prints a large number with an exponent"
		}
	case releases.Duration:
		var duration time.Duration
		duration, err = time.ParseDuration(text)
		number, want = float64(duration), "a duration in h, m, s or ms, such as 90s"
	default:
		number, err = strconv.ParseFloat(text, 64)
		want = "a number"
	}
	if err != nil {
		return 0, errors.New(want)
	}
	return number, nil
}

// checkText checks an option whose value is text of a certain form.
func checkText(option releases.Option, text string) error {
	switch option.Type {
	case releases.Word:
		if words := strings.Fields(option.Words); !slices.Contains(words, text) {
			return fmt.Errorf("and must be one of %s, or the controller does not start", strings.Join(words, ", "))
		}
	case releases.URL:
		if parsed, err := url.Parse(text); text != "" && (err != nil || !parsed.IsAbs() || parsed.Hostname() == "") {
			return errors.New("and must be a URL that starts with https://, or the controller does not start")
		}
	case releases.Base64:
		if _, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), "")); err != nil {
			return errors.New("and must be the certificate in base64, or no node can join")
		}
	default:
	}
	return nil
}
