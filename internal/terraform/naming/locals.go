package naming

import "github.com/genhcl/genhcl/tf"

// Shared stores an expression in a Terraform local value and returns a reference to it, so that the output does not
// repeat the expression in every resource. A literal value is returned unchanged.
func (n Names) Shared(purpose, comment string, value tf.String) tf.String {
	if !value.IsExpression() {
		return value
	}
	return n.Named(purpose, comment, tf.Local(n.Label(purpose), value))
}

// Named gives an expression the name PREFIX_PURPOSE in HCL, and changes nothing else: see [tf.String.Named]. A literal
// value is returned unchanged, because it is easier to read than a reference.
func (n Names) Named(purpose, comment string, value tf.String) tf.String {
	if !value.IsExpression() {
		return value
	}
	return value.Named(n.Label(purpose), comment)
}

// Derived is [Names.Named] for a result of [Names.Name]. kind is what has the name, such as "role".
func (n Names) Derived(purpose, kind string, name tf.String) tf.String {
	if !name.IsExpression() {
		return name
	}
	return n.Named(purpose+"-"+kind+"-name", "Names, each cut to the length that its service allows.", name)
}

// Tags gives the tags that the resources share their name in HCL.
func (n Names) Tags(tags tf.Map) tf.Map {
	if tags.IsEmpty() {
		return tags
	}
	return tags.Named(n.Label("tags"), "The tags of every resource that takes tags.")
}

// Group returns the components under the name that they have in depends_on.
func (n Names) Group(purpose string, members ...tf.Component) tf.Component {
	return tf.Group{Name: n.Label(purpose + "-resources"), Members: members}
}

// The comments over local values that belong together.
const (
	// LocationComment is for the partition, the account and the like.
	LocationComment = "Where the cluster is."
	// ARNComment is for the ARNs that policies contain.
	ARNComment  = "ARNs are built from names, so that the first plan can show the policies in full."
	baseComment = "The hash keeps two clusters' names apart, even if they differ only in region or are cut short."
)
