package config

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// checkRequirements reports each pool that gets a default requirement only because a variable hides a value, such as
// amd64 for a class whose AMI is for arm64. withDefaults is the same objects, built with the variables' defaults.
func checkRequirements(objects, withDefaults []tf.Object) (problems check.Problems) {
	wanted := map[string][]string{}
	for _, object := range withDefaults {
		wanted[nodes.KindAndName(object)] = literalRequirements(object)
	}
	for _, object := range objects {
		others := wanted[nodes.KindAndName(object)]
		isWanted := func(r string) bool { return slices.Contains(others, r) }
		added := slices.DeleteFunc(literalRequirements(object), isWanted)
		if len(added) > 0 {
			name := values.Text(values.Get(object, "metadata", "name"))
			problems.At([]string{"nodePools", name, "template", "spec", "requirements"},
				fmt.Errorf("must be written out, because genhcl chooses the defaults by the pool's labels and "+
					"AMI, and cannot see into a variable. It would add %s, with which the pool could lose its nodes. "+
					"To match the variables' defaults, write [%s]",
					strings.Join(added, ", "), strings.Join(others, ", ")))
		}
	}
	return problems
}

// literalRequirements returns each requirement of a pool that has no expression, as one line of YAML.
func literalRequirements(object tf.Object) (lines []string) {
	if nodes.ConfigKey(object) != "nodePools" {
		return nil
	}
	for _, path := range []string{"spec.template.spec.requirements.*", "spec.requirements.*"} {
		for _, r := range values.Find(object, path) {
			if values.IsLiteral(r) {
				line, _ := json.Marshal(r) // a literal value always encodes
				lines = append(lines, string(line))
			}
		}
	}
	return lines
}
