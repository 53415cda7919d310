package config

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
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

// readManifests reads the named files, and adds their objects to the node pools and node classes in config.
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
}

// manifest validates one Kubernetes object, or a List of objects, and adds it to config.
func (d *decoder) manifest(document *node, config reflect.Value) {
	kind, apiVersion := document.get("kind"), document.get("apiVersion")
	metadata, spec := document.get("metadata"), document.get("spec")
	info := d.cloud.Info()
	wantVersion, key := info.Class.APIVersion, "nodeClasses"
	if kind.text == "NodePool" {
		wantVersion, key = "karpenter.sh/v1", "nodePools"
	}
	known := kind.text == "NodePool" || kind.text == info.Class.Kind
	isBeta := known && strings.HasSuffix(wantVersion, "/v1") && strings.HasSuffix(apiVersion.text, "/v1beta1")
	name := metadata.get("name")
	path := []string{key, name.text}
	earlier, twice := d.positions[pathKey(path)]
	switch {
	case kind.text == "List" && len(document.get("items").items) == 0:
		d.addf(kind.at, nil, "this List has no items")
	case kind.text == "List": // kubectl get prints several objects as a List
		for _, item := range document.get("items").items {
			d.manifest(item, config)
		}
	case kind.text == "Provisioner" || kind.text == "AWSNodeTemplate" || isBeta:
		d.addf(apiVersion.at, nil, "this %s is in an older API; write it in v1, "+
			"and genhcl converts it to the API that karpenter.version needs", kind.text)
	case !known:
		d.addf(kind.at, nil, "on %s, a manifest must have the kind NodePool or %s, but this is %s",
			info.Name, info.Class.Kind, cmp.Or(kind.text, "an object with no kind"))
	case apiVersion.text != wantVersion:
		d.addf(apiVersion.at, nil, "the apiVersion of this %s must be %s", kind.text, wantVersion)
	case name.kind != scalar || spec.kind != mapping:
		d.addf(document.at, nil, "this %s needs metadata.name and a spec", kind.text)
	case twice:
		d.addf(name.at, path, "is already defined at %s:%d; remove one", cmp.Or(earlier.file, d.file), earlier.line)
	default:
		d.checkKeysOutsideSpec(document, path)
		// Under nodePools and nodeClasses, metadata is written inside the spec, so move it there.
		metadataEntry := entry{key: "metadata", at: metadata.at, value: userMetadata(metadata, info.Class)}
		whole := &node{kind: mapping, at: spec.at, entries: append(slices.Clip(spec.entries), metadataEntry)}
		field := findField(fieldsOf(config.Type()), fold(key))
		d.enter(whole, path, name.at).decodeNamedSpec(config.FieldByIndex(field.Index))
	}
}

// checkKeysOutsideSpec reports an object's unknown top-level keys, and the annotations that contain v1beta1 settings.
func (d *decoder) checkKeysOutsideSpec(document *node, path []string) {
	for _, e := range document.entries {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "spec", "status"}, e.key) {
			d.addf(e.at, path, "has the unknown key %s; does it belong under spec?", e.key)
		}
	}
	for _, e := range document.get("metadata").get("annotations").entries {
		if setting, ok := betaAnnotations[e.key]; ok {
			d.addf(e.at, path, "this annotation sets the v1beta1 %s, which Karpenter 1.1 and later do not support; "+
				"set the equivalent in the node class's spec, and remove the annotation", setting)
		}
	}
}

// betaAnnotations lists the annotations in which Karpenter 1.0 keeps v1beta1 settings that the v1 API does not have.
// Each value describes the settings for an error message.
var betaAnnotations = map[string]string{
	"compatibility.karpenter.sh/v1beta1-kubelet-conversion": "kubelet settings",
	"compatibility.karpenter.k8s.aws/v1beta1-ubuntu":        "AMI family Ubuntu",
}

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
)

// userMetadata returns an object's metadata without its name, and without anything that a tool added.
func userMetadata(metadata *node, class cloud.Class) *node {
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
			return startsWith(class.HashPrefix) || slices.ContainsFunc(addedKeyPrefixes, startsWith)
		})
		kept.entries = append(kept.entries, e)
	}
	return kept
}
