package helm

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// Validate reports the mistakes that do not depend on the chart.
func Validate(c chart.Config) error {
	problems := check.Struct(c)
	if !c.Context.IsZero() && c.Kubeconfig.IsZero() {
		problems.Addf("context", "needs install.kubeconfig")
	}
	if c.CRDs == chart.Skip && !c.Chart.CRDPath.IsZero() {
		problems.Addf("chart.crdPath", "is set, but install.crds is skip; remove one")
	}
	for resource, request := range c.Resources.Requests.Known() {
		if limit := values.Text(values.Get(c.Resources.Limits, resource)); check.Exceeds(values.Text(request), limit) {
			problems.At([]string{"resources", "requests", resource}, fmt.Errorf("%s is above its limit, %s", request, limit))
		}
	}
	for path, value := range values.Find(c.Values, "controller.env.*.value") {
		if _, isText := value.(tf.String); !isText {
			problems.At(append([]string{"values"}, path...), errors.New("must be text, or Kubernetes refuses the Deployment; put quotes round it"))
		}
	}
	problems.Nest("values", check.ForHelm(c.Values))
	return problems.Err()
}
