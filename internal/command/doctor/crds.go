package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
)

// This file checks Karpenter's CRDs. They carry no release number, so their age is told from the fields that they have.

type crd struct {
	Metadata metadata
	Spec     struct{ Versions []crdVersion }
}

type crdVersion struct {
	Name   string
	Served bool
	Schema struct{ OpenAPIV3Schema schema }
}

type schema struct {
	Properties map[string]schema
	Items      *schema
	// AdditionalProperties is set for a map, whose keys are free.
	AdditionalProperties *struct{}
}

// has reports whether the schema has a field. In the path, * stands for the items of a list.
func (s schema) has(path []string) bool {
	switch {
	case len(path) == 0 || s.AdditionalProperties != nil:
		return true
	case path[0] == "*":
		return s.Items != nil && s.Items.has(path[1:])
	}
	field, exists := s.Properties[path[0]]
	return exists && field.has(path[1:])
}

// neededCRD is a resource that the release needs, with the table of the fields that its releases have added.
type neededCRD struct {
	resource kube.Resource
	fields   []releases.Field
}

func (e *exam) neededCRDs(v release.Version) []neededCRD {
	api := v.API()
	if api == release.Alpha { // the tables name the fields as later APIs do
		return []neededCRD{{resource: poolKind.in(api)}, {resource: classKind.in(api)}}
	}
	needed := []neededCRD{
		{poolKind.in(api), releases.PoolFields},
		{classKind.in(api), releases.ClassFields},
		{resource: claimKind.in(api)},
	}
	if e.configured(overlayKind) != nil {
		needed = append(needed, neededCRD{resource: overlayKind.in(api)})
	}
	return needed
}

func (e *exam) checkCRDs() (string, error) {
	scope := e.parts.Scope
	message, err := e.checkCRDsOf(scope.Release)
	if isFinding(err) && scope.UpgradeFrom != scope.Release { // the upgrade may not have reached the CRDs yet
		if message, err := e.checkCRDsOf(scope.UpgradeFrom); err == nil {
			return message, nil
		}
	}
	return message, err
}

func (e *exam) checkCRDsOf(v release.Version) (string, error) {
	ownership := e.ownership(ofCRDs)
	fix := fmt.Sprintf("Install the chart karpenter-crd %s. Helm never upgrades the CRDs that come with the "+
		"controller's chart.", v)
	hasOwnRelease := ownership != chart.Skip && e.parts.Install.CRDs != nil
	if hasOwnRelease {
		fix = e.restoreFix(e.parts.Install.CRDs)
	} else if ownership != chart.Skip { // the oldest releases have no chart for the CRDs
		fix = fmt.Sprintf("Apply the CRDs in the controller's chart %s with kubectl. Helm never upgrades them.", v)
	}
	controller, controllerErr := e.controller()
	for _, needed := range e.neededCRDs(v) {
		name := needed.resource.String()
		live, err := get[crd](e, crds, "", name)
		switch {
		case err != nil:
			return "", err
		case live == nil && controller == nil && (ownership != chart.Skip || !e.installs()):
			return "The CRDs are installed together with the controller.", controllerErr
		case live == nil:
			return "", failf(fix, "The cluster lacks the CRD %s, which Karpenter %s needs.", name, v)
		case hasOwnRelease && ownership == chart.Manage && !isOwnedBy(live.Metadata, e.parts.Install.CRDs):
			return "", failf("Set install.crds: take-over. "+
				"See docs/how-to/configure-the-controller.md#what-is-already-there.",
				"The CRD %s was installed by something else, so Helm would refuse to install it.", name)
		}
		if difference := live.differenceFrom(v, needed); difference != "" {
			return "", failf(fix, "The CRD %s is not that of Karpenter %s: %s.", name, v, difference)
		}
	}
	return fmt.Sprintf("The CRDs have the API and the fields of Karpenter %s.", v), nil
}

// differenceFrom says how the CRD differs from that of a release, or returns "".
func (c crd) differenceFrom(v release.Version, needed neededCRD) string {
	_, api, _ := strings.Cut(needed.resource.APIVersion, "/")
	at := slices.IndexFunc(c.Spec.Versions, func(served crdVersion) bool { return served.Name == api && served.Served })
	if at < 0 {
		return "it does not serve the API " + api
	}
	spec := c.Spec.Versions[at].Schema.OpenAPIV3Schema.Properties["spec"]
	for _, field := range needed.fields {
		if field.Value == "" && v.In(field.Releases) && !spec.has(values.SplitPath(field.Path)) {
			return "it lacks the field " + field.Path + ", which the API server would drop without an error"
		}
	}
	return ""
}
