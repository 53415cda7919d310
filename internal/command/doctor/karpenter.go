package doctor

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// This file reads Karpenter's own objects, from the config and from the cluster, in any of their APIs.

// kind is one of Karpenter's kinds, together with the kind that it replaced.
type kind struct {
	// noun is what messages call an object of this kind.
	noun, group  string
	name, plural string
	// The kind's name, plural and API version before Karpenter 0.32.
	alphaName, alphaPlural, alphaVersion string
	// onlyVersion is set for a kind that has the same API version in every release.
	onlyVersion string
}

var (
	classKind = kind{
		"class", "karpenter.k8s.aws", "EC2NodeClass", "ec2nodeclasses",
		"AWSNodeTemplate", "awsnodetemplates", "v1alpha1", "",
	}
	poolKind    = kind{"pool", "karpenter.sh", "NodePool", "nodepools", "Provisioner", "provisioners", "v1alpha5", ""}
	claimKind   = kind{"NodeClaim", "karpenter.sh", "NodeClaim", "nodeclaims", "Machine", "machines", "v1alpha5", ""}
	overlayKind = kind{
		noun: "overlay", group: "karpenter.sh", name: "NodeOverlay", plural: "nodeoverlays", onlyVersion: "v1alpha1",
	}
)

// in returns the kind's resource in one of Karpenter's APIs.
func (k kind) in(api release.API) kube.Resource {
	switch {
	case k.onlyVersion != "":
		return kube.Resource{APIVersion: k.group + "/" + k.onlyVersion, Plural: k.plural}
	case api == release.Alpha:
		return kube.Resource{APIVersion: k.group + "/" + k.alphaVersion, Plural: k.alphaPlural}
	case api == release.V1:
		return kube.Resource{APIVersion: k.group + "/v1", Plural: k.plural}
	default:
		return kube.Resource{APIVersion: k.group + "/v1beta1", Plural: k.plural}
	}
}

// fields is the spec of a pool or a class, by its top-level keys.
type fields map[string]json.RawMessage

// decode reads the fields into a struct. A field of an unexpected type is left unset.
func decode[T any](spec fields) (decoded T) {
	encoded, _ := json.Marshal(spec) // each field is valid JSON
	_ = json.Unmarshal(encoded, &decoded)
	return decoded
}

// liveObject is a pool, a class or a NodeClaim in the cluster.
type liveObject struct {
	Kind     string
	Metadata metadata
	Spec     fields
	Status   struct {
		Conditions conditions
		// Resources is what a pool's nodes add up to.
		Resources quantities
		// ProviderID and NodeName are those of a NodeClaim.
		ProviderID, NodeName string
	}
}

// live returns the cluster's objects of a kind, even if the cluster runs another release than the config names.
func (e *exam) live(k kind) ([]liveObject, error) {
	apis, running := []release.API{release.V1, release.Beta}, e.running()
	if running.API() != release.V1 {
		slices.Reverse(apis) // where both are served, the other API needs a webhook that may be off
	}
	objects, err := list[liveObject](e, k.in(apis[0]), kube.Filter{})
	if objects == nil && err == nil {
		objects, err = list[liveObject](e, k.in(apis[1]), kube.Filter{})
	}
	if err != nil || k.alphaName == "" || (objects != nil && !running.In(releases.ServesAlpha)) {
		return objects, err // an upgrade may have left older objects behind, which Karpenter ignores
	}
	alpha, err := list[liveObject](e, k.in(release.Alpha), kube.Filter{})
	return slices.Concat(objects, alpha), err
}

// object is a pool, a class or an overlay of the config, of the cluster, or of both.
type object struct {
	kind
	name string
	// wanted is the config's spec, and live is the object in the cluster. Either may be nil.
	wanted tf.Object
	live   *liveObject
}

func (o object) String() string { return o.name }

// configured returns the config's manifests of a kind.
func (e *exam) configured(k kind) (manifests []tf.Value) {
	for _, manifest := range e.parts.Objects() {
		if kind := values.Text(values.Get(manifest, "kind")); kind == k.name || kind == k.alphaName {
			manifests = append(manifests, manifest)
		}
	}
	return manifests
}

// objects returns the config's objects of a kind, and then the cluster's others. If the cluster cannot be read, it
// returns the config's with the error.
func (e *exam) objects(k kind) (objects []object, _ error) {
	live, err := e.live(k)
	for _, manifest := range e.configured(k) {
		kind, name := values.Text(values.Get(manifest, "kind")), values.Text(values.Get(manifest, "metadata", "name"))
		spec, _ := values.Get(manifest, "spec").(tf.Object)
		same := find(live, func(o liveObject) bool { return o.Kind == kind && o.Metadata.Name == name })
		objects = append(objects, object{k, name, append(tf.Object{}, spec...), same})
	}
	for i := range live {
		if !slices.ContainsFunc(objects, func(o object) bool { return o.live == &live[i] }) {
			objects = append(objects, object{kind: k, name: live[i].Metadata.Name, live: &live[i]})
		}
	}
	return objects, err
}

// spec returns the spec that the object has after the next apply. The live object supplies each field that only
// Terraform knows, and each field whose name starts with one of kept. If there is no live object, unknown lists the
// fields that only Terraform knows.
func (o object) spec(kept ...string) (spec fields, unknown []string) {
	if o.wanted == nil {
		return o.live.Spec, nil
	}
	isKept := func(key string) bool {
		return slices.ContainsFunc(kept, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	}
	spec = fields{}
	for _, field := range o.wanted {
		key := field.Key.String()
		switch {
		case o.live != nil && isKept(key):
		case !hasExpression(field.Value):
			spec[key] = encode(field.Value)
		case o.live != nil && o.live.Spec[key] != nil:
			spec[key] = o.live.Spec[key]
		default:
			unknown = append(unknown, key)
		}
	}
	if o.live != nil {
		for key, value := range o.live.Spec {
			if isKept(key) {
				spec[key] = value
			}
		}
	}
	return spec, unknown
}

func hasExpression(value tf.Value) bool {
	for range values.Expressions(value) {
		return true
	}
	return false
}

// encode returns a value of a valid config as JSON.
func encode(value tf.Value) json.RawMessage {
	var wrapped [1]json.RawMessage
	encoded, _ := json.Marshal(tf.Tuple{value}) // numbers and booleans encode only inside a tuple or an object
	_ = json.Unmarshal(encoded, &wrapped)
	return wrapped[0]
}
