package helm

import (
	"cmp"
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

// inSeconds converts a duration of less than a month. Only timeadd parses a duration in Terraform, so this adds it to
// the start of a month, and reads the day, hour, minute and second.
const inSeconds = `sum([for i, n in split(" ", formatdate("D h m s", timeadd("2000-01-01T00:00:00Z", %s))) : ` +
	`n * [86400, 3600, 60, 1][i]]) - 86400`

// setTimeout gives a release the timeout under a key of install. duration is the key's literal value, if it has one.
func (in *installer) setTimeout(r *chart.Release, key, duration, fallback string) {
	if timeout := fields.Get(in.config, key, tf.Text(fallback)); timeout.IsExpression() {
		r.Extra = r.Extra.With("timeout", tf.Exprf(inSeconds, timeout))
		return
	}
	parsed, _ := time.ParseDuration(cmp.Or(duration, fallback)) // Validate has checked it
	r.TimeoutSeconds = int(parsed.Seconds())
}
