package drift

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// This file reads the objects of the APIs before v1 back into the shape of v1. The config's own v1 spec cannot be used
// instead, because it lacks extra, and has what the conversion drops.

// take moves the field from of owner to the field to of s. Both are dotted paths. convert may be nil.
func (s *spec) take(owner *spec, from, to string, convert func(tf.Value) tf.Value) {
	value := get(owner.fields, from)
	if convert != nil {
		value = convert(value)
	}
	owner.fields = values.Without(owner.fields, from)
	s.fields = values.Set(s.fields, to, value)
	s.moved = append(s.moved, move{values.SplitPath(to), values.SplitPath(from), owner})
}

const (
	expireAfter      = "template.spec.expireAfter"
	policy           = "disruption.consolidationPolicy"
	consolidateAfter = "disruption.consolidateAfter"
	hopLimit         = "metadataOptions.httpPutResponseHopLimit"
	never            = "Never"
	// unset stands for a field that an AWSNodeTemplate leaves out. Nothing writes its default into the object, so the
	// hash changes when the field is set to any value.
	unset = "(not set)"
)

// fromKubeletAnnotation puts the settings in a pool's annotation, if it has one, in place of the class's.
func (t *template) fromKubeletAnnotation() {
	pool, path := t.pool, []string{"metadata", "annotations", releases.KubeletAnnotation}
	settings := values.Get(pool.object.Manifest, path...)
	if settings == nil {
		return
	}
	decoder := json.NewDecoder(strings.NewReader(values.Text(settings)))
	decoder.UseNumber()
	var decoded map[string]any
	if decoder.Decode(&decoded) == nil { // an expression, or text that is not JSON, is compared as it is
		settings = values.Decoded(decoded)
	}
	pool.fields = pool.fields.With("kubelet", settings)
	pool.object.Manifest, pool.object.KubeletAt = pool.object.Manifest.With("spec", pool.fields), path
	t.class.take(pool, "kubelet", "kubelet", nil)
}

func (t *template) fromBeta() {
	t.class.take(t.pool, "template.spec.kubelet", "kubelet", nil)
	t.pool.take(t.pool, "disruption.expireAfter", expireAfter, nil)
	t.pool.fields = values.Without(t.pool.fields, "template.spec.resources") // it can only be empty
	if get(t.class.fields, hopLimit) == nil {
		t.class.fields = values.Set(t.class.fields, hopLimit, tf.Number(2)) // the API server's default
	}
	if text(t.pool.fields, policy) == "WhenUnderutilized" {
		t.pool.fields = values.Without(t.pool.fields, policy) // it is the default of v1, under an older name
	}
}

func (t *template) fromAlpha() {
	pool, class := t.pool, t.class
	class.rules = templateRules()
	if provider, isInline := get(pool.fields, "provider").(tf.Object); isInline {
		class.name, class.fields, class.rules = pool.name, provider, providerRules()
		class.object.Manifest = tf.Object{}.With("spec", provider)
		pool.fields = values.Without(pool.fields, "provider")
	}
	class.markUnset()
	class.take(pool, "kubeletConfiguration", "kubelet", nil)
	for _, kind := range []string{"ami", "subnet", "securityGroup"} {
		class.take(class, kind+"Selector", kind+"SelectorTerms", toTerms)
	}
	if pool.name == "" {
		return
	}
	pool.addWebhookRequirements()
	for _, field := range []string{
		"metadata.labels", "metadata.annotations", "spec.requirements", "spec.taints", "spec.startupTaints",
	} {
		_, key, _ := strings.Cut(field, ".")
		pool.take(pool, key, "template."+field, nil)
	}
	pool.take(pool, "providerRef", "template.spec.nodeClassRef", nil)
	pool.take(pool, "ttlSecondsUntilExpired", expireAfter, toDuration)
	if get(pool.fields, "consolidation.enabled") != tf.Bool(true) {
		pool.fields = values.Set(pool.fields, policy, tf.Text("WhenEmpty"))
		pool.take(pool, "ttlSecondsAfterEmpty", consolidateAfter, toDuration)
	}
	pool.fields = values.Without(pool.fields, "consolidation")
}

// The rules for an AWSNodeTemplate, and for the inline provider of a Provisioner.
var templateRules, providerRules = classRulesWith(releases.TemplateDrift), classRulesWith(releases.ProviderDrift)

func classRulesWith(first []releases.DriftField) func() *releases.DriftRules {
	return sync.OnceValue(func() *releases.DriftRules {
		rules := releases.EC2ClassDrift
		rules.Fields = slices.Concat(first, rules.Fields)
		return &rules
	})
}

// markUnset marks the fields of an AWSNodeTemplate that would otherwise be taken for the defaults of v1.
func (s *spec) markUnset() {
	fields := []string{amiFamily, "metadataOptions"}
	if _, isObject := get(s.fields, "metadataOptions").(tf.Object); isObject {
		fields = []string{amiFamily, hopLimit}
		for _, option := range []string{"httpEndpoint", "httpProtocolIPv6", "httpTokens"} {
			fields = append(fields, "metadataOptions."+option)
		}
	}
	for _, field := range fields {
		if s.name != "" && get(s.fields, field) == nil {
			s.fields = values.Set(s.fields, field, tf.Text(unset))
		}
	}
}

// addWebhookRequirements adds to a Provisioner the requirements that it gets in the cluster.
func (s *spec) addWebhookRequirements() {
	written := get(s.fields, "requirements")
	requirements, isList := written.(tf.Tuple)
	if written != nil && !isList {
		return
	}
	keys := make([]string, len(requirements))
	for i, r := range requirements {
		keys[i] = text(r, "key")
	}
	for _, r := range nodes.WebhookRequirements(keys) {
		added, _ := nodes.SpecObject(r) // it has only text
		requirements = append(slices.Clip(requirements), added)
	}
	s.fields = s.fields.With("requirements", requirements)
}

// toDuration converts a Provisioner's number of seconds. A Provisioner without the number waits for ever.
func toDuration(seconds tf.Value) tf.Value {
	switch seconds := seconds.(type) {
	case nil:
		return tf.Text(never)
	case tf.Number:
		return tf.Text(strconv.Itoa(int(seconds)) + "s")
	}
	return seconds
}

// toTerms converts the selector of an AWSNodeTemplate to a list of terms. In a selector, a comma means "or".
func toTerms(selector tf.Value) tf.Value {
	object, isObject := selector.(tf.Object)
	if !isObject {
		return selector
	}
	if len(object) != 1 || values.Text(object[0].Value) == "" {
		return tf.Tuple{tf.Object{}.With("tags", object)}
	}
	var terms tf.Tuple
	for value := range strings.SplitSeq(values.Text(object[0].Value), ",") {
		value = strings.TrimSpace(value)
		switch key := object[0].Key.String(); key {
		case "aws-ids", "aws::ids":
			terms = append(terms, tf.Object{}.With("id", tf.Text(value)))
		case "aws::name":
			terms = append(terms, tf.Object{}.With("name", tf.Text(value)))
		default:
			terms = append(terms, tf.Object{}.With("tags", tf.Object{}.With(key, tf.Text(value))))
		}
	}
	return terms
}
