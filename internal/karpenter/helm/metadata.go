package helm

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

const (
	hookAnnotation   = "helm.sh/hook"
	policyAnnotation = "helm.sh/resource-policy"

	labelKeys = "additionalLabels podLabels serviceMonitor.additionalLabels nodeSelector controller.nodeSelector"
	// objectAnnotationKeys leaves out podAnnotations, which are inside the Deployment, where Helm does not look.
	objectAnnotationKeys = "additionalAnnotations serviceAccount.annotations service.annotations"
)

// checkMetadata checks the labels and annotations that the user adds to the chart's objects.
func (r *review) checkMetadata() {
	r.each(labelKeys, func(key string, value tf.Value) {
		r.problems.Nest(key, check.Labels(r.textEntries(key, value)))
	})
	r.each(objectAnnotationKeys+" podAnnotations", func(key string, value tf.Value) {
		r.problems.Nest(key, check.Annotations(r.textEntries(key, value)))
	})
	r.each("settings.aws.tags", func(key string, value tf.Value) { r.textEntries(key, value) })

	r.each(objectAnnotationKeys, func(key string, annotations tf.Value) {
		r.warnings.Nest(key, overwrittenAnnotations(annotations, controllerName, r.Namespace))
		if IsKept(annotations) {
			r.warnings.At(append(values.SplitPath(key), policyAnnotation), warning.KeptByHelm.Errorf(
				"makes Helm leave objects of the controller in the cluster on destroy; remove this annotation"))
		}
		r.checkHook(key, values.Get(annotations, hookAnnotation))
	})
	r.each("additionalLabels serviceMonitor.additionalLabels", func(key string, labels tf.Value) {
		r.warnings.Nest(key, overwrittenLabels(labels))
	})
	r.each("podLabels", r.checkSelectorLabels)
	r.each("fullnameOverride", func(key string, value tf.Value) {
		name := rendered(value)
		name = strings.TrimSuffix(name[:min(len(name), 63)], "-") // as the chart does
		if !isEmpty(value) && !r.Minimal {
			r.problems.Nest(key, check.DNSLabel(name)) // it names a Service
		}
	})
}

// textEntries reports a value that is not a mapping from text to text, and returns its entries that are literal text.
func (r *review) textEntries(key string, value tf.Value) tf.Map {
	fields, isMapping := value.(tf.Object)
	if !isMapping && !isEmpty(value) {
		r.problems.Addf(key, "must be a mapping, not %s", shown(value))
	}
	entries := map[string]string{}
	for _, field := range fields {
		name, known := field.Key.Literal()
		text, isText := field.Value.(tf.String)
		if literal, isLiteral := text.Literal(); known && isLiteral {
			entries[name] = literal
		} else if !isText && !isUnknown(field.Value) {
			r.problems.At(append(values.SplitPath(key), name),
				fmt.Errorf("is %s, but only text is allowed here; put it in quotes", shown(field.Value)))
		}
	}
	return tf.TextMap(entries)
}

// checkHook reports the annotation that takes objects out of the release, and makes them a hook.
func (r *review) checkHook(key string, hook tf.Value) {
	path := append(values.SplitPath(key), hookAnnotation)
	switch {
	case hook == nil || isNull(hook):
	case key == "additionalAnnotations":
		r.problems.At(path, errors.New("makes every object of the chart a Helm hook, so Helm would neither wait for "+
			"the controller nor remove it; remove this annotation"))
	case key == "serviceAccount.annotations" && !isUnknown(hook) && !strings.Contains(rendered(hook), "pre-install"):
		r.problems.At(path, errors.New("makes the service account a Helm hook that does not exist when the "+
			"controller's pods need it; remove this annotation"))
	default:
		r.warnings.At(path, warning.HelmMetadata.Errorf("makes the object a Helm hook, "+
			"which Helm does not upgrade or remove with the release; remove this annotation"))
	}
}

// checkSelectorLabels reports pod labels that differ from the labels by which the Deployment selects its pods.
func (r *review) checkSelectorLabels(key string, labels tf.Value) {
	name := r.effective("nameOverride")
	for _, selected := range [][2]string{
		{"app.kubernetes.io/name", cmp.Or(rendered(name), controllerName)},
		{"app.kubernetes.io/instance", controllerName},
	} {
		label, want := selected[0], selected[1]
		got := values.Get(labels, label)
		if got != nil && !isUnknown(got) && !isUnknown(name) && rendered(got) != want {
			r.problems.At([]string{key, label}, fmt.Errorf("must be %s, by which the Deployment selects its pods, "+
				"or Kubernetes refuses the Deployment; remove this label", want))
		}
	}
}

// IsKept reports whether an object's annotations tell Helm never to delete it.
func IsKept(annotations tf.Value) bool {
	return strings.EqualFold(strings.TrimSpace(values.Text(values.Get(annotations, policyAnnotation))), "keep")
}

// overwrittenAnnotations warns about the annotations in which Helm records the release that owns an object.
func overwrittenAnnotations(annotations tf.Value, releaseName, namespace string) error {
	var warnings check.Problems
	warnings.Nest("", overwritten(annotations, "meta.helm.sh/release-name", releaseName))
	warnings.Nest("", overwritten(annotations, "meta.helm.sh/release-namespace", namespace))
	return warnings.Err()
}

// overwrittenLabels warns about the label with which Helm marks its objects.
func overwrittenLabels(labels tf.Value) error {
	return overwritten(labels, "app.kubernetes.io/managed-by", "Helm")
}

func overwritten(entries tf.Value, key, helmsValue string) error {
	var warnings check.Problems
	if value := values.Get(entries, key); !isEmpty(value) && !isUnknown(value) && rendered(value) != helmsValue {
		warnings.AtKey(key, warning.HelmMetadata.Errorf(
			"has no effect, because Helm overwrites it with %s to mark its own objects; remove it", helmsValue))
	}
	return warnings.Err()
}
