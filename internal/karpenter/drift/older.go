package drift

import (
	"strconv"
	"strings"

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
	never            = "Never"
)

func (t *template) fromBeta() {
	t.class.take(t.pool, "template.spec.kubelet", "kubelet", nil)
	t.pool.take(t.pool, "disruption.expireAfter", expireAfter, nil)
	if text(t.pool.fields, policy) == "WhenUnderutilized" {
		t.pool.fields = values.Without(t.pool.fields, policy) // it is the default of v1, under an older name
	}
}

func (t *template) fromAlpha() {
	pool, class := t.pool, t.class
	class.take(pool, "kubeletConfiguration", "kubelet", nil)
	for _, kind := range []string{"ami", "subnet", "securityGroup"} {
		class.take(class, kind+"Selector", kind+"SelectorTerms", toTerms)
	}
	if pool.name == "" {
		return
	}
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
