package config

import (
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/cloud"
)

// explain says what is wrong with a key that the struct t, at path, does not have.
func (c dialect) explain(key string, t reflect.Type, path []string) string {
	full := child(path, key)
	if len(full) > 2 && full[0] == "nodeClasses" {
		full = slices.Concat([]string{full[0], "*"}, full[2:])
	}
	if len(key) <= check.MaxTypoLength {
		folded := fold(strings.Join(full, "."))
		for hinted, hint := range c.Hints {
			if fold(hinted) == folded {
				return hint
			}
		}
	}
	var others []string
	for _, other := range dialects() {
		if _, has := fieldAt(other.file, full...); has {
			others = append(others, other.Name)
		}
	}
	if others == nil {
		return "unknown key; " + c.suggest(key, t, path)
	}
	wayOut := "remove it, or check the key cloud"
	if nearest, distance := check.Nearest(key, keysOf(t)); distance == 1 {
		wayOut = "did you mean " + nearest + "?"
	}
	return "is a key for " + strings.Join(others, " and ") + " only, and this cluster is on " + c.Name + "; " + wayOut
}

// fieldAt returns the type of the field that a path leads to.
func fieldAt(t reflect.Type, path ...string) (reflect.Type, bool) {
	for _, step := range path {
		fields := fieldsOf(t)
		switch at := slices.IndexFunc(fields, func(f field) bool { return f.folded == fold(step) }); {
		case t.Kind() == reflect.Map || t.Kind() == reflect.Slice:
			t = t.Elem()
		case at < 0:
			return nil, false
		default:
			t = fields[at].Type
		}
	}
	return t, true
}

// suggest says what an unknown key in the struct t may have been meant as: a
// key nearly so spelled, or one that belongs at another depth.
func (c dialect) suggest(key string, t reflect.Type, path []string) string {
	if nearest, distance := check.Nearest(key, keysOf(t)); distance <= max(2, len(nearest)/3) && distance < len(nearest) {
		return "did you mean " + nearest + "?"
	}
	if len(path) >= 2 && (path[0] == "nodePools" || path[0] == "nodeClasses") {
		return suggestInSpec(key, t, path[0])
	}
	snakeCase := len(path) == 0 && strings.Contains(key, "_")
	key = fold(key[:min(len(key), check.MaxTypoLength)])
	elsewhere := slices.DeleteFunc(fullKeys(c.file, ""), func(full string) bool {
		return key != fold(full) && key != fold(strings.ReplaceAll(full, ".", "")) && key != fold(full[strings.LastIndex(full, ".")+1:])
	})
	switch {
	case slices.ContainsFunc(elsewhere, func(full string) bool { return fold(full) == key && !strings.Contains(full, ".") }):
		return "did you mean " + key + ", at the top level?"
	case len(elsewhere) == 1:
		dot := strings.LastIndex(elsewhere[0], ".")
		return "did you mean " + elsewhere[0][dot+1:] + ", indented under " + elsewhere[0][:dot] + "?"
	case snakeCase && c.Cloud == cloud.AWS.Cloud:
		return "if it is the community module's, docs/migrating.md#the-community-modules-inputs gives its key"
	}
	return "the keys here are " + keyList(t)
}

// moved says where v1 has what older APIs, and so older guides, put elsewhere.
var moved = map[string]string{
	"nodePools.kubelet":              "in v1 it belongs to the node class",
	"nodePools.kubeletConfiguration": "in v1 it is the node class's kubelet",
	"nodePools.expireAfter":          "in v1 it is under template.spec",
	"nodePools.apiVersion":           "in v1 a nodeClassRef has group, kind and name",
}

func suggestInSpec(key string, t reflect.Type, section string) string {
	if hint, known := moved[section+"."+key]; known {
		return hint
	}
	if t == reflect.TypeFor[nodepool.Metadata]() {
		return "the keys here are " + keyList(t)
	}
	if t == reflect.TypeFor[nodepool.Kubelet]() {
		return "the keys here are " + keyList(t) + ". On AWS from Karpenter 1.15, AL2023 takes the others under extra.kubelet"
	}
	if section == "nodePools" {
		for _, full := range fullKeys(reflect.TypeFor[nodepool.Spec](), "") {
			if parent, found := strings.CutSuffix(full, "."+key); found && parent != "metadata" {
				return "did you mean " + key + ", indented under " + parent + "?"
			}
		}
	}
	return "the keys here are " + keyList(t) + ". A field that is newer than genhcl goes under the spec's extra"
}
