package infra

import (
	"cmp"

	"github.com/genhcl/genhcl/infra/chart"
	awschart "github.com/genhcl/genhcl/internal/aws/chart"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

// controllerDependencies returns the parts that must exist before the controller is installed.
func (p *Parts) controllerDependencies() []tf.Component {
	group := awsscope.Labels(p.Scope).Group
	return []tf.Component{
		group("controller", p.Controller), group("interruption", p.Interruption), group("fargate", p.Fargate),
		group("node", p.Nodes, p.Access),
	}
}

// chartWiring returns what the controller's chart needs from the other parts: their names, and the list of parts to
// wait for. It returns nil if the scope is invalid, because then no part has a name.
func (p *Parts) chartWiring() *awschart.Wiring {
	if p.Scope.Err() != nil {
		return nil
	}
	wiring := &awschart.Wiring{
		Objects: p.objects, NodeRoles: p.chosenRoles(), Needs: p.controllerDependencies(), Applied: p.applied,
	}
	if p.Fargate != nil {
		wiring.FargateProfile = tf.Ref(p.Fargate.Profile, "arn")
	}
	if p.Controller != nil && p.Controller.Association == nil {
		wiring.RoleARN = p.Controller.Role.PlannedARN(p.Scope)
	} else if p.Controller != nil {
		wiring.PodIdentityRole = p.Controller.Role.Name
	}
	if p.Interruption != nil {
		wiring.QueueName = p.Interruption.Name
		if p.Interruption.Queue != nil {
			wiring.QueueName = p.Interruption.Queue.Name
		}
	}
	if p.Nodes != nil && p.Nodes.Profile != nil {
		wiring.InstanceProfile = p.Nodes.Profile.Name
	}
	return wiring
}

// chosenRoles returns the value for [awschart.Wiring.NodeRoles].
func (p *Parts) chosenRoles() (roles tf.Object) {
	if p.Nodes == nil || len(p.Nodes.Roles) == 0 {
		return nil
	}
	makesProfiles := !p.config.Cluster.Isolated && !check.IsOff(p.config.Controller.ManageInstanceProfiles)
	for _, object := range p.objects {
		class := p.config.NodeClasses[values.Text(values.Get(object.Manifest, "metadata", "name"))]
		identity := p.Nodes.Roles[class.NodeRole]
		if identity == nil || identity.Role == nil || nodes.ConfigKey(object.Manifest) != "nodeClasses" {
			continue
		}
		name := tf.Text("")
		if makesProfiles {
			name = identity.Role.Name
		}
		roles = roles.With(nodes.KindAndName(object.Manifest), name)
	}
	return roles
}

// Objects returns the Kubernetes objects for the node classes, pools and overlays, in the API version of the
// config's release. [Parts.Install] applies them. To apply them with another tool, set AMISelectorTerms in each class,
// because the default AMI is looked up and pinned only if Terraform installs the classes.
func (p *Parts) Objects() []tf.Object { return nodes.Manifests(p.orZero().objects) }

// ChartValues returns the Helm values for the controller's chart, for installing it with a tool other than Terraform.
// It works even if Config.Install is not set.
func (p *Parts) ChartValues() (tf.Object, error) {
	if p.orZero().Scope.Err() != nil {
		return nil, kinds.ErrNotBuilt
	}
	wiring := p.chartWiring()
	if err := wiring.RoleARN.Err(); err != nil {
		return nil, err
	}
	return awschart.Values(p.Scope, *cmp.Or(p.install, &chart.Config{}), *wiring)
}
