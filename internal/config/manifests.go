package config

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
)

// home is where a kind of object goes in a cloud's config.
type home struct{ apiVersion, key, field string }

func (c dialect) homeOf(kind string) (home, bool) {
	switch kind {
	case "NodePool":
		return home{"karpenter.sh/v1", "nodePools", "NodePools"}, true
	case c.Class.Kind:
		return home{c.Class.APIVersion, "nodeClasses", "NodeClasses"}, true
	}
	return home{}, false
}

// manifestFile is a file of Kubernetes objects, parsed.
type manifestFile struct {
	documents []*node
	mistakes  Diagnostics
	err       error
}

func parseManifests(name string) manifestFile {
	content, err := readFile(name)
	if err != nil {
		return manifestFile{err: err}
	}
	parsed := report{file: name}
	documents, _ := parseAll(content, &parsed, maxDocuments)
	if len(documents) == maxDocuments {
		parsed.addf(documents[maxDocuments-1].at, nil, "the file has %d documents or more; split it", maxDocuments)
	}
	for _, document := range documents {
		document.stamp(name)
	}
	return manifestFile{documents: documents, mistakes: parsed.found}
}

// stamp marks a node, and all in it, as being in a file other than the config.
func (n *node) stamp(file string) {
	if n.at.file != "" { // reached before, by an alias
		return
	}
	n.at.file = file
	for _, item := range n.items {
		item.stamp(file)
	}
	for i := range n.entries {
		n.entries[i].at.file = file
		n.entries[i].value.stamp(file)
	}
}

// get returns the value of a mapping's key, or an empty node at the mapping's place.
func (n *node) get(key string) *node {
	if at := slices.IndexFunc(n.entries, func(e entry) bool { return e.key == key }); at >= 0 {
		return n.entries[at].value
	}
	return &node{kind: null, at: n.at}
}

// readManifests adds the objects of the config's files to its own pools and classes.
func (d *decoder) readManifests(names []string, config reflect.Value) {
	var all extent
	for i, given := range names {
		path := []string{"manifests", check.Index(i)}
		if d.unread[pathKey(path)] {
			continue
		}
		name := d.files.name(given)
		file := once(&d.files.manifests, name, func() manifestFile { return parseManifests(name) })
		for _, document := range file.documents {
			all.include(document.extent)
		}
		switch {
		case file.err != nil:
			d.refuse(path, "%v", file.err)
		case slices.ContainsFunc(names[:i], func(earlier string) bool { return d.files.name(earlier) == name }):
			d.refuse(path, "%s is listed twice", name)
		case len(file.mistakes) > 0:
			d.found = append(d.found, file.mistakes...)
		case len(file.documents) == 0:
			d.refuse(path, "%s holds no object", name)
		case all.values > maxReadValues || all.bytes > maxReadBytes:
			d.refuse(path, "the files up to here hold more than %d values or %d MiB, the limit for a cluster", maxReadValues, maxReadBytes>>20)
		default:
			for _, document := range file.documents {
				d.manifest(document, config)
			}
		}
	}
}

func (d *decoder) manifest(document *node, config reflect.Value) {
	kind, apiVersion, metadata, spec := document.get("kind"), document.get("apiVersion"), document.get("metadata"), document.get("spec")
	home, known := d.dialect.homeOf(kind.text)
	name := metadata.get("name")
	path := []string{home.key, name.text}
	switch earlier, twice := d.places[pathKey(path)]; {
	case kind.text == "List" && len(document.get("items").items) == 0:
		d.addf(kind.at, nil, "this List has no items")
		return
	case kind.text == "List": // as kubectl get prints several
		for _, item := range document.get("items").items {
			d.manifest(item, config)
		}
		return
	case kind.text == "Provisioner" || kind.text == "AWSNodeTemplate" || (strings.HasSuffix(home.apiVersion, "/v1") && strings.HasSuffix(apiVersion.text, "/v1beta1")):
		d.addf(apiVersion.at, nil, "this %s is in an older API; write it in v1, which genhcl turns into what the pinned release needs", kind.text)
		return
	case !known:
		d.addf(kind.at, nil, "on %s manifests takes the kinds NodePool and %s, and this is %s",
			d.dialect.Name, d.dialect.Class.Kind, cmp.Or(kind.text, "an object with no kind"))
		return
	case apiVersion.text != home.apiVersion:
		d.addf(apiVersion.at, nil, "the apiVersion of this %s must be %s", kind.text, home.apiVersion)
		return
	case name.kind != scalar || spec.kind != mapping:
		d.addf(document.at, nil, "this %s needs metadata.name and a spec", kind.text)
		return
	case twice:
		d.addf(name.at, path, "is already defined at %s:%d; remove one", cmp.Or(earlier.file, d.file), earlier.line)
		return
	}
	for _, e := range document.entries {
		if !slices.Contains([]string{"apiVersion", "kind", "metadata", "spec", "status"}, e.key) {
			d.addf(e.at, path, "has the unknown key %s; does it belong under spec?", e.key)
		}
	}
	for _, e := range metadata.get("annotations").entries {
		if setting, holds := betaSettings[e.key]; holds {
			d.addf(e.at, path, "this annotation holds v1beta1's %s, which Karpenter 1.1 no longer takes; write the same in the class's spec, and remove it", setting)
		}
	}
	whole := &node{kind: mapping, at: spec.at, entries: append(slices.Clip(spec.entries), entry{key: "metadata", at: metadata.at, value: authored(metadata, d.dialect.Class)})}
	d.member(entry{key: name.text, at: name.at, value: whole}, config.FieldByName(home.field), path[:1])
}

// betaSettings names the annotations in which Karpenter 1.0 keeps what v1 has no place for.
var betaSettings = map[string]string{
	"compatibility.karpenter.sh/v1beta1-kubelet-conversion": "kubelet settings",
	"compatibility.karpenter.k8s.aws/v1beta1-ubuntu":        "AMI family Ubuntu",
}

// What the API server, kubectl, Helm, Argo CD, Flux, Karpenter and genhcl's chart add to an object's metadata.
var (
	addedFields = []string{"name", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"}
	// addedKeys are the starts of labels and annotations.
	addedKeys = []string{
		"kubectl.kubernetes.io/last-applied-configuration", "app.kubernetes.io/managed-by", "meta.helm.sh/", "genhcl/",
		"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/instance", "kustomize.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/name",
		"karpenter.sh/nodepool-hash", "karpenter.sh/stored-version-migrated",
		"compatibility.karpenter.sh/v1beta1-nodeclass-reference",
	}
)

// authored returns the part of an object's metadata that someone wrote, less its name.
func authored(metadata *node, class cloud.Class) *node {
	kept := &node{kind: mapping, at: metadata.at}
	for _, e := range metadata.entries {
		if slices.Contains(addedFields, e.key) || (e.key == "finalizers" && len(e.value.items) == 1 && e.value.items[0].text == class.Finalizer) {
			continue
		}
		e.value = new(*e.value)
		e.value.entries = slices.DeleteFunc(slices.Clone(e.value.entries), func(inner entry) bool {
			return strings.HasPrefix(inner.key, class.Hash) || slices.ContainsFunc(addedKeys, func(start string) bool { return strings.HasPrefix(inner.key, start) })
		})
		kept.entries = append(kept.entries, e)
	}
	return kept
}
