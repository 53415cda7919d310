package tf

import (
	"fmt"
	"slices"
)

// Lifecycle is a resource's lifecycle block.
type Lifecycle struct {
	CreateBeforeDestroy bool
	PreventDestroy      bool
	// IgnoreChanges lists the attributes that Terraform does not update after it creates the resource, or "all".
	IgnoreChanges []string
	// ReplaceTriggeredBy lists attributes of other resources, each made by [Ref].
	// Terraform replaces this resource when any of them changes.
	ReplaceTriggeredBy []String
	Preconditions      []Condition
	Postconditions     []Condition
}

// Condition stops Terraform with Message unless Test is true.
// Terraform requires Test to contain a reference: see [String.References].
type Condition struct {
	Test    String
	Message String
}

func (l *Lifecycle) block() block {
	b := block{kind: "lifecycle"}
	b.setIfTrue("create_before_destroy", l.CreateBeforeDestroy)
	b.setIfTrue("prevent_destroy", l.PreventDestroy)
	if slices.Contains(l.IgnoreChanges, "all") {
		b.set("ignore_changes", parseKeyword("all"))
	} else if len(l.IgnoreChanges) > 0 {
		names := make(Tuple, len(l.IgnoreChanges))
		for i, name := range l.IgnoreChanges {
			names[i] = parseKeyword(name)
		}
		b.set("ignore_changes", names)
	}
	if len(l.ReplaceTriggeredBy) > 0 {
		triggers := make(Tuple, len(l.ReplaceTriggeredBy))
		for i, trigger := range l.ReplaceTriggeredBy {
			e := trigger.singleExpression()
			if e == nil {
				e = &expression{err: fmt.Errorf("%q is not a reference to a resource; use tf.Ref", trigger)}
			}
			triggers[i] = keyword{e}
		}
		b.set("replace_triggered_by", triggers)
	}
	b.addConditions("precondition", l.Preconditions)
	b.addConditions("postcondition", l.Postconditions)
	return b
}

func (b *block) addConditions(kind string, conditions []Condition) {
	b.blocks = slices.Grow(b.blocks, len(conditions))
	for _, condition := range conditions {
		b.blocks = append(b.blocks, block{kind: kind, attrs: []attribute{
			{name: "condition", value: condition.Test},
			{name: "error_message", value: condition.Message},
		}})
	}
}
