package config

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
)

// explainUnknownKey returns the error message for a key that is not a field of the struct t. The message is the cloud's
// hint for that key, if there is a hint. Otherwise it says that the key is for another cloud, or guesses which key was
// meant.
func (c cursor) explainUnknownKey(key string, t reflect.Type) string {
	if c.olderKind != "" {
		return "unknown key in a " + c.olderKind + "; " + c.suggest(key, t)
	}
	full := child(c.path, key)
	if len(full) > 2 && full[0] == "nodeClasses" {
		full = slices.Concat([]string{full[0], "*"}, full[2:])
	}
	if len(key) <= check.MaxTypoLength {
		folded := fold(strings.Join(full, "."))
		for hinted, hint := range c.cloud.Info().Hints {
			if fold(hinted) == folded {
				return hint
			}
		}
	}
	var others []string
	for _, other := range cloud.All {
		if fieldAt(fileType(other), full...) != nil {
			others = append(others, other.Info().Name)
		}
	}
	if others == nil {
		return "unknown key; " + c.suggest(key, t)
	}
	fix := "remove it, or change the top-level key \"cloud\""
	if nearest, distance := check.Nearest(key, keysOf(t)); distance == 1 {
		fix = "did you mean " + nearest + "?"
	}
	return "is a key for " + strings.Join(others, " and ") + " only, and this cluster is on " +
		c.cloud.Info().Name + "; " + fix
}

// fieldAt returns the type of the field at path in the struct t, or nil if there is no such field.
func fieldAt(t reflect.Type, path ...string) reflect.Type {
	for _, step := range path {
		if t != nil && (t.Kind() == reflect.Map || t.Kind() == reflect.Slice) {
			t = t.Elem()
		} else {
			t = findField(fieldsOf(t), fold(step)).Type
		}
	}
	return t
}

// suggest guesses what an unknown key in the struct t was meant to be: a key with a similar spelling, or a key that
// belongs at another level.
func (c cursor) suggest(key string, t reflect.Type) string {
	nearest, distance := check.Nearest(key, keysOf(t))
	if distance <= max(2, len(nearest)/3) && distance < len(nearest) {
		return "did you mean " + nearest + "?"
	}
	if c.olderKind != "" {
		keys := slices.DeleteFunc(keysOf(t), func(key string) bool { return key == "metadata" && len(c.path) == 2 })
		return "the keys here are " + cmp.Or(strings.Join(keys, ", "), "none")
	}
	if len(c.path) >= 2 && slices.Contains([]string{"nodePools", "nodeClasses", overlaysKey}, c.path[0]) {
		return suggestInSpec(key, t, c.path[0])
	}
	snakeCase := len(c.path) == 0 && strings.Contains(key, "_")
	key = fold(key[:min(len(key), check.MaxTypoLength)])
	elsewhere := slices.DeleteFunc(fullKeys(fileType(c.cloud), ""), func(full string) bool {
		lastKey := full[strings.LastIndex(full, ".")+1:]
		return key != fold(full) && key != fold(strings.ReplaceAll(full, ".", "")) && key != fold(lastKey)
	})
	isTopLevel := func(full string) bool { return fold(full) == key && !strings.Contains(full, ".") }
	switch {
	case slices.ContainsFunc(elsewhere, isTopLevel):
		return "did you mean " + key + ", at the top level?"
	case len(elsewhere) == 1:
		dot := strings.LastIndex(elsewhere[0], ".")
		return "did you mean " + elsewhere[0][dot+1:] + ", indented under " + elsewhere[0][:dot] + "?"
	case snakeCase && c.cloud.Info() == cloud.AWS.Info():
		return "if it is an input of the community module, " +
			"docs/reference/community-module-inputs.md gives its key"
	}
	return "the keys here are " + keyList(t)
}

// movedInV1 has hints for keys that Karpenter's v1 API moved or removed. Users copy them from older guides.
var movedInV1 = map[string]string{
	"nodePools.kubelet":              "in v1 it belongs to the node class",
	"nodePools.kubeletConfiguration": "in v1 it is the key kubelet in the node class",
	"nodePools.expireAfter":          "in v1 it is under template.spec",
	"nodePools.apiVersion":           "in v1 a nodeClassRef has group, kind and name",
}

// suggestInSpec is [cursor.suggest] for a key inside a pool, a class or an overlay.
func suggestInSpec(key string, t reflect.Type, section string) string {
	if hint, known := movedInV1[section+"."+key]; known {
		return hint
	}
	keys := "the keys here are " + keyList(t)
	switch {
	case t == reflect.TypeFor[nodepool.Metadata]():
		return keys
	case t == reflect.TypeFor[nodepool.Kubelet]():
		return keys + ". On AWS from Karpenter 1.15, AL2023 accepts other kubelet settings under extra.kubelet"
	case section == "nodePools":
		for _, full := range fullKeys(reflect.TypeFor[nodepool.Spec](), "") {
			if parent, found := strings.CutSuffix(full, "."+key); found && parent != "metadata" {
				return "did you mean " + key + ", indented under " + parent + "?"
			}
		}
	}
	return keys + ". To use a field that genhcl does not know yet, put it under extra in the spec"
}
