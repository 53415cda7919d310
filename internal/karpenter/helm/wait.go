package helm

import (
	"cmp"
	"strings"
	"time"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/tf"
)

// setWait gives a release the value of install.wait.
func (in *installer) setWait(r *chart.Release) {
	if wait := fields.Get(in.config, "wait", tf.Bool(true)); wait.IsExpression() {
		r.Extra = r.Extra.With("wait", wait)
		return
	}
	r.Wait = new(!check.IsOff(in.config.Wait))
}

// setTimeout gives a release the timeout under a key of install. duration is the key's literal value, if it has one.
func (in *installer) setTimeout(r *chart.Release, key, duration, fallback string) {
	if timeout := fields.Get(in.config, key, tf.Text(fallback)); timeout.IsExpression() {
		r.Extra = r.Extra.With("timeout", in.inSeconds(key, timeout))
		return
	}
	parsed, _ := time.ParseDuration(cmp.Or(duration, fallback)) // Validate has checked it
	r.TimeoutSeconds = int(parsed.Seconds())
}

// inSeconds converts the duration under a key of install, which is less than a month, to the seconds that Helm takes.
func (in *installer) inSeconds(key string, duration tf.String) tf.String {
	purpose := strings.Replace(key, "Timeout", "-timeout", 1)
	comment := "install." + key + " in seconds. Only timeadd parses a duration, so this adds it to midnight on the 1st."
	clock := in.Names.Shared(purpose+"-clock", comment,
		tf.Exprf(`split(" ", formatdate("D h m s", timeadd("2000-01-01T00:00:00Z", %s)))`, duration))
	return in.Names.Shared(purpose+"-seconds", comment,
		tf.Exprf("sum([(%s[0] - 1) * 86400, %s[1] * 3600, %s[2] * 60, %s[3]])", clock, clock, clock, clock))
}
