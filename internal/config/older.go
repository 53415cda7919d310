package config

import (
	"reflect"
	"slices"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/config/older"
	"github.com/genhcl/genhcl/release"
)

// This file decodes the manifests of older APIs, and passes them to package older.

// olderKinds returns the kinds of the older APIs that the cloud's manifests may have.
func (d *decoder) olderKinds() []manifestKind {
	const pools, classes = older.PoolsKey, older.ClassesKey
	betaPool := manifestKind{"NodePool", "karpenter.sh/v1beta1", pools, converted((*older.Converter).NodePool)}
	switch d.cloud.Keys().Config.(type) {
	case *infra.Config:
		return []manifestKind{
			betaPool,
			{"EC2NodeClass", "karpenter.k8s.aws/v1beta1", classes, converted((*older.Converter).NodeClass)},
			{"Provisioner", "karpenter.sh/v1alpha5", pools, converted((*older.Converter).Provisioner)},
			{"AWSNodeTemplate", "karpenter.k8s.aws/v1alpha1", classes, converted((*older.Converter).NodeTemplate)},
		}
	case *azure.Config:
		// The supported releases serve v1alpha2 with the fields and the defaults of v1beta1.
		return []manifestKind{betaPool, {"AKSNodeClass", "karpenter.azure.com/v1alpha2", classes, nil}}
	}
	return nil
}

// converted returns a [manifestKind.decodeOlder] that decodes a spec of the type Old, and converts it.
func converted[Old, New any](convert func(*older.Converter, string, Old) New) func(cursor, reflect.Value) {
	return func(c cursor, into reflect.Value) {
		var spec Old
		c.node = c.withoutNulls()
		c.decodeStruct(reflect.ValueOf(&spec).Elem())
		allocated(into.Addr().Interface().(*map[string]New))[c.key()] = convert(c.converter(), c.key(), spec)
	}
}

// allocated returns the map that m points to, which it first makes if it is nil.
func allocated[S any](m *map[string]S) map[string]S {
	if *m == nil {
		*m = map[string]S{}
	}
	return *m
}

// withoutNulls returns a copy of n without the keys that have no value, at any depth. The API server drops them too.
func (n *node) withoutNulls() *node {
	copied := *n
	copied.items, copied.entries = nil, nil
	for _, item := range n.items {
		copied.items = append(copied.items, item.withoutNulls())
	}
	for _, e := range n.entries {
		if e.value.kind != null {
			e.value = e.value.withoutNulls()
			copied.entries = append(copied.entries, e)
		}
	}
	return &copied
}

// converter returns the cluster's converter, which it makes on first use. The config's own keys must be decoded.
func (d *decoder) converter() *older.Converter {
	if d.older == nil {
		var v release.Version
		config, onAWS := d.cloud.Keys().Config.(*infra.Config)
		if onAWS { // an invalid version is reported when the cluster is built
			v, _ = check.ParseRelease(release.Parse, "version", config.Karpenter.Version, config.Karpenter.TreatAs)
		}
		d.older = older.New(v, onAWS && config.Cluster.IPFamily == eks.IPv6)
	}
	return d.older
}

// decodeAnnotated calls decode for the v1 object at path, and converts the annotation in which the object may keep
// v1beta1 settings. decode gets the annotation's key if the object must lose it.
func (d *decoder) decodeAnnotated(metadata *node, path []string, decode func(dropped ...string)) {
	config, onAWS := d.cloud.Keys().Config.(*infra.Config)
	_, onAzure := d.cloud.Keys().Config.(*azure.Config)
	key, name, hasKey := older.KubeletAnnotation, path[1], path[0] == older.PoolsKey
	if path[0] == older.ClassesKey {
		key, hasKey = older.UbuntuAnnotation, onAWS
	}
	annotation := metadata.get("annotations").get(key)
	switch {
	case annotation.kind != scalar || !hasKey:
		decode()
		return
	case !onAWS && !onAzure:
		d.addf(annotation.at, path, "has v1beta1 kubelet settings in an annotation, which Karpenter for %s ignores; "+
			"remove the annotation", d.cloud.Info().Name)
		decode()
		return
	case d.converter().KeepsAnnotations():
		decode()
	default:
		decode(key)
	}
	value := d.enter(annotation, slices.Concat(path, []string{"metadata", "annotations", key}), annotation.at)
	if path[0] == older.ClassesKey {
		config.NodeClasses[name] = d.older.AnnotatedClass(name, config.NodeClasses[name], annotation.text)
	} else {
		d.older.AnnotatedPool(name, value.readKubeletJSON())
	}
}

// readKubeletJSON reads kubelet settings from JSON inside a scalar. Each error is at the position of the scalar.
func (c cursor) readKubeletJSON() (kubelet nodepool.Kubelet) {
	var syntax report
	documents, _ := parseDocuments([]byte(c.text), &syntax, 2, "")
	switch {
	case len(syntax.diagnostics) > 0 || len(documents) > 1:
		c.reject("is not valid JSON, so the pool's kubelet settings are unknown; " +
			"set them in the kubelet of its node class, and remove this annotation")
	case len(documents) == 1:
		documents[0].moveTo(c.at)
		c.node = documents[0].withoutNulls()
		c.decodeStruct(reflect.ValueOf(&kubelet).Elem())
	}
	return kubelet
}

// moveTo gives n and everything in it one position. It changes n, which must not come from a cached file.
func (n *node) moveTo(at position) {
	n.at = at
	for _, item := range n.items {
		item.moveTo(at)
	}
	for i := range n.entries {
		n.entries[i].at = at
		n.entries[i].value.moveTo(at)
	}
}

// finishOlder does the part of the conversion that needs all pools and classes, and reports what cannot be converted.
func (d *decoder) finishOlder() {
	if d.older == nil {
		return
	}
	switch config := d.cloud.Keys().Config.(type) {
	case *infra.Config:
		d.older.FinishAWS(config.NodePools, allocated(&config.NodeClasses))
	case *azure.Config:
		d.older.FinishAzure(config.NodePools, allocated(&config.NodeClasses), func(key string) string {
			return d.cloud.Info().Hints["nodeClasses.*.kubelet."+key]
		})
	}
	for _, p := range d.older.Problems {
		d.addWritten(p, PartOf(p.Path))
		d.rejected[pathKey(p.Path)] = true
	}
}
