package helm

import (
	"strings"

	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/tf"
)

// The node pools and classes arrive by a chart of our own, since a kubernetes_manifest
// would need their CRDs at plan. They are its values, so Helm reads no template in them.

// Terraform sees a change to the template only if the version changes with it.
const nodesChart = `apiVersion: v2
name: ` + nodesName + `
description: Karpenter's node classes and pools, which it takes as values
version: 1.0.0
`

// Unlike toYaml, toJson keeps a last line break, and escapes the "<no value>" that Helm strips.
const nodesTemplate = `{{- range .Values.objects }}
---
{{ toJson . }}
{{- end }}
`

func nodesValues(objects []tf.Object) tf.Object {
	list := make(tf.Tuple, len(objects))
	for i, object := range objects {
		list[i] = object
	}
	return tf.Object{}.With("objects", list)
}

// describe lists the objects as KIND/NAME, for a plan to show and for genhcl to tell when one goes.
func describe(objects []tf.Object) string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = kube.Name(object)
	}
	return strings.Join(names, " ")
}

// Files returns the chart that delivers the pools and classes of the install with that prefix.
func Files(prefix string) []tf.File {
	return []tf.File{
		{Name: folder(prefix) + "/Chart.yaml", Content: []byte(nodesChart)},
		{Name: folder(prefix) + "/templates/objects.yaml", Content: []byte(nodesTemplate)},
	}
}

// folder is never "karpenter", which Helm would take in place of the official chart.
func folder(prefix string) string { return prefix + "-nodes" }
