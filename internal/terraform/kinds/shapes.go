package kinds

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/terraform/fields"
)

// wider lists the validate tags whose fields work with more values than a literal one may have, such as a pattern where
// a policy names a key. An undeclared variable must keep taking those.
var wider = []struct{ tags, pattern, words string }{
	{"keyarns rolepatterns parameterarns resources", `^(\*$|arn:)`, "an ARN, or *"},
	{"queuekeyarn", `^(arn:|alias/|(mrk-)?[0-9a-f-]+$)`, "a KMS key's ARN, ID or alias"},
	{"principals awsprincipals", `^\S+$`, "one name or ARN"},
	{"endpoint apiserver", `^\S+$`, "an API server's address"},
	{"clustername aksname ramname policynameprefix rulenameprefix", `^[\w+=,.@-]+$`, "letters, digits and _+=,.@-"},
	{"location", `^[A-Za-z0-9 ]+$`, "an Azure location, such as westeurope"},
	{"resourcegroup", `^[^/]+$`, "a group's name, not its ID"},
}

// ruleName returns the last part of a field's validate tag, which names its form, such as rolearn.
func ruleName(u fields.Use) string {
	tag := u.Tag.Get("validate")
	return tag[strings.LastIndexByte(tag, ',')+1:]
}

// shapeOfUse returns what a variable must match where it is used.
func shapeOfUse(u fields.Use, undeclared bool) check.Shape {
	shape := fields.ShapeOf(u.Tag)
	if u.IsItem {
		shape.Min, shape.Max = "", ""
	}
	if fields.Within(u.Path, "nodePools.*.limits") {
		shape.Words = "a quantity such as " + cmp.Or(limitExamples[u.Path[len(u.Path)-1]], "100")
	}
	for _, w := range wider {
		if undeclared && slices.Contains(strings.Fields(w.tags), ruleName(u)) {
			return check.Shape{Pattern: w.pattern, Words: w.words}
		}
	}
	return shape
}
