package config

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
	"github.com/genhcl/genhcl/internal/config/older"
)

// manifestFile is a parsed file of Kubernetes objects, with its syntax errors.
type manifestFile struct {
	documents []*node
	errors    Diagnostics
}

func (f *files) parseManifests(name string) (manifestFile, error) {
	content, err := f.read(name)
	if err != nil {
		return manifestFile{}, err
	}
	parsed := report{file: name}
	documents, _ := parseDocuments(content, &parsed, maxDocuments, name)
	if len(documents) == maxDocuments {
		parsed.addf(documents[maxDocuments-1].at, nil, "the file has %d documents or more; split it", maxDocuments)
	}
	return manifestFile{documents, parsed.diagnostics}, nil
}

// readManifests reads the named files, and adds their objects to the pools, classes and overlays in config.
func (d *decoder) readManifests(names []string, config reflect.Value) {
	var all treeSize
	for i, given := range names {
		path := []string{"manifests", check.Index(i)}
		if d.rejected[pathKey(path)] {
			continue
		}
		name := d.files.name(given)
		file, err := cached(&d.files.manifests, name, d.files.parseManifests)
		for _, document := range file.documents {
			all.include(document.size)
		}
		switch {
		case err != nil:
			d.rejectField(path, "%v", err)
		case slices.ContainsFunc(names[:i], func(earlier string) bool { return d.files.name(earlier) == name }):
			d.rejectField(path, "%s is listed twice", name)
		case len(file.errors) > 0:
			d.diagnostics = append(d.diagnostics, file.errors...)
		case len(file.documents) == 0:
			d.rejectField(path, "%s contains no Kubernetes object", name)
		case all.values > maxClusterValues || all.bytes > maxClusterBytes:
			d.rejectField(path, "the files up to here contain more than %d values or %d MiB, the limit for a cluster",
				maxClusterValues, maxClusterBytes>>20)
		default:
			for _, document := range file.documents {
				d.manifest(document, config)
			}
		}
	}
	d.finishOlder()
}

// manifestKind is a kind of object in one API.
type manifestKind struct {
	kind, apiVersion string
	// key is the config key under which the objects go.
	key string
	// decodeOlder decodes and converts the spec at a cursor, and adds it by name to a map. It is nil if the API has the
	// fields of the config's own specs.
	decodeOlder func(c cursor, into reflect.Value)
}

const overlaysKey = "nodeOverlays"

// manifestKinds returns the kinds of object that the cloud's manifests may have, each kind's newest API first.
func (d *decoder) manifestKinds(config reflect.Value) []manifestKind {
	class := d.cloud.Info().Class
	kinds := []manifestKind{
		{kind: "NodePool", apiVersion: "karpenter.sh/v1", key: older.PoolsKey},
		{kind: class.Kind, apiVersion: class.APIVersion, key: older.ClassesKey},
	}
	if topLevel(config, overlaysKey).IsValid() {
		kinds = append(kinds, manifestKind{kind: "NodeOverlay", apiVersion: "karpenter.sh/v1alpha1", key: overlaysKey})
	}
	return append(kinds, d.olderKinds()...)
}

// manifest validates one Kubernetes object, or a List of objects, and adds it to config.
func (d *decoder) manifest(document *node, config reflect.Value) {
	kind, apiVersion := document.get("kind"), document.get("apiVersion")
	var found manifestKind
	var kinds, versions []string
	for _, known := range d.manifestKinds(config) {
		if !slices.Contains(kinds, known.kind) {
			kinds = append(kinds, known.kind)
		}
		if known.kind == kind.text {
			versions = append(versions, known.apiVersion)
		}
		if known.kind == kind.text && known.apiVersion == apiVersion.text {
			found = known
		}
	}
	switch {
	case kind.text == "List" && len(document.get("items").items) == 0:
		d.addf(kind.at, nil, "this List has no items")
	case kind.text == "List": // kubectl get prints several objects as a List
		for _, item := range document.get("items").items {
			d.manifest(item, config)
		}
	case versions == nil:
		last := len(kinds) - 1
		d.addf(kind.at, nil, "on %s, a manifest must have the kind %s or %s, but this is %s", d.cloud.Info().Name,
			strings.Join(kinds[:last], ", "), kinds[last], cmp.Or(kind.text, "an object with no kind"))
	case found.kind == "":
		d.addf(apiVersion.at, nil, "the apiVersion of this %s must be %s", kind.text, strings.Join(versions, " or "))
	default:
		d.object(document, found, topLevel(config, found.key))
	}
}

// object decodes an object of a known kind, and adds it by name to into, which is a map.
func (d *decoder) object(document *node, of manifestKind, into reflect.Value) {
	metadata, spec := document.get("metadata"), document.get("spec")
	name := metadata.get("name")
	path := []string{of.key, name.text}
	if name.kind != scalar || (spec.kind != mapping && (spec.kind != null || !of.needsNoSpec())) {
		d.addf(document.at, nil, "this %s needs metadata.name and a spec", of.kind)
		return
	}
	if earlier, twice := d.positions[pathKey(path)]; twice {
		d.addf(name.at, path, "is already defined at %s:%d; remove one", cmp.Or(earlier.file, d.file), earlier.line)
		return
	}
	for _, e := range document.entries {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "spec", "status"}, e.key) {
			d.addf(e.at, path, "has the unknown key %s; does it belong under spec?", e.key)
		}
	}
	// Under nodePools and nodeClasses, metadata is written inside the spec, so move it there.
	enter := func(dropped ...string) cursor {
		kept := entry{key: "metadata", at: metadata.at, value: userMetadata(metadata, d.cloud.Info().Class, dropped)}
		whole := &node{kind: mapping, at: spec.at, entries: append(slices.Clip(spec.entries), kept)}
		return d.enter(whole, path, name.at)
	}
	if of.decodeOlder == nil {
		d.decodeAnnotated(metadata, path, func(dropped ...string) { enter(dropped...).decodeNamedSpec(into) })
		return
	}
	d.olderKind = of.apiVersion[strings.Index(of.apiVersion, "/")+1:] + " " + of.kind
	of.decodeOlder(enter(addedToOlder...), into)
	d.olderKind = ""
}

// needsNoSpec reports whether the kind's CRD takes an object without a spec.
func (k manifestKind) needsNoSpec() bool { return k.kind == "AKSNodeClass" }

// These lists name the metadata that is dropped from a manifest because a tool added it. The tools are the API server,
// kubectl, Helm, Argo CD, Flux, Karpenter and genhcl's own chart.
var (
	addedFields = []string{
		"name", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink",
	}
	// A label or an annotation is dropped if its key starts with one of addedKeyPrefixes.
	addedKeyPrefixes = []string{
		"kubectl.kubernetes.io/last-applied-configuration", "app.kubernetes.io/managed-by", "meta.helm.sh/",
		"genhcl/", "argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance",
		"kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name",
		"karpenter.sh/nodepool-hash", "karpenter.sh/stored-version-migrated",
		"compatibility.karpenter.sh/v1beta1-nodeclass-reference",
	}
	// addedToOlder is addedKeyPrefixes for the objects of older APIs.
	addedToOlder = []string{"karpenter.sh/provisioner-hash", "karpenter.k8s.aws/nodetemplate-hash"}
)

// userMetadata returns an object's metadata without its name, and without anything that a tool added. dropped
// has more prefixes of keys to leave out.
func userMetadata(metadata *node, class cloud.Class, dropped []string) *node {
	dropped = slices.Concat(dropped, addedKeyPrefixes, []string{class.HashPrefix})
	kept := &node{kind: mapping, at: metadata.at}
	for _, e := range metadata.entries {
		values := e.value.items
		onlyAddedFinalizer := e.key == "finalizers" && len(values) == 1 && values[0].text == class.Finalizer
		if slices.Contains(addedFields, e.key) || onlyAddedFinalizer {
			continue
		}
		e.value = new(*e.value)
		e.value.entries = slices.DeleteFunc(slices.Clone(e.value.entries), func(inner entry) bool {
			startsWith := func(prefix string) bool { return strings.HasPrefix(inner.key, prefix) }
			return slices.ContainsFunc(dropped, startsWith)
		})
		kept.entries = append(kept.entries, e)
	}
	return kept
}
