package helm

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// Validate reports the errors in the section install that are the same for every cloud's chart.
func Validate(c chart.Config) error {
	c, err := fields.WithStandIns(c)
	problems := fields.Excuse(c, check.Struct(c))
	problems.Nest("", err)
	if !c.Context.IsZero() && c.Kubeconfig.IsZero() {
		problems.Addf("context", "needs install.kubeconfig")
	}
	if c.CRDs == chart.Skip && !c.Chart.CRDPath.IsZero() {
		problems.Addf("chart.crdPath",
			"is set, but install.crds is skip, so no CRD chart is installed; remove one of the two")
	}
	for resource, request := range c.Resources.Requests.Known() {
		limit := values.Text(values.Get(c.Resources.Limits, resource))
		if check.Exceeds(values.Text(request), limit) {
			problems.At([]string{"resources", "requests", resource},
				fmt.Errorf("%s is above its limit, %s", request, limit))
		}
	}
	if ValueAt(c.Values, memoryLimitKey) == nil {
		problems.Nest("resources.limits.memory", checkMemoryLimit(values.Get(c.Resources.Limits, "memory")))
	}
	for path, value := range values.Find(c.Values, "controller.env.*.value") {
		if _, isText := value.(tf.String); !isText {
			problems.At(append([]string{"values"}, path...),
				errors.New("must be text, or Kubernetes refuses the Deployment; put it in quotes"))
		}
	}
	problems.Nest("values", check.ForHelm(c.Values))
	return problems.Err()
}

// CheckVersion reports a version without a patch number in a config that installs Karpenter, because a chart's version
// always has a patch.
func CheckVersion(config *chart.Config, v release.Version) error {
	if v == (release.Version{}) || v.Exact() || !Installs(config) {
		return nil
	}
	example := v.String() + ".0"
	if v.Known() {
		example = v.LastPatch().String() + ", the newest that genhcl knows"
	}
	return fmt.Errorf("install needs the full version, with its patch, such as %s: no chart has the version %s",
		example, v)
}

// CheckSource returns a warning if the controller's chart is local but the CRD chart still comes from the official
// repository.
func CheckSource(config chart.Config, repository string) error {
	source := config.Chart
	if !source.Path.IsZero() && source.CRDPath.IsZero() && source.Repository.IsZero() && config.CRDs != chart.Skip {
		return check.Under("chart.path", warning.OfficialCRDChart.Errorf(
			"the CRDs' chart still comes from %s; set crdPath too, or set install.crds to skip", repository))
	}
	return nil
}
