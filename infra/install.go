package infra

import (
	"github.com/genhcl/genhcl/infra/chart"
	awschart "github.com/genhcl/genhcl/internal/aws/chart"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
	"github.com/genhcl/genhcl/tf"
)

// needs returns the parts that the controller relies on.
func (p *Parts) needs() []tf.Component {
	return []tf.Component{p.Controller, p.Interruption, p.Fargate, p.Nodes, p.Access}
}

// chartWiring gives the controller's chart the other parts' names, and has it wait for them all.
// It returns nil if the scope is invalid, since no part has a name then.
func (p *Parts) chartWiring() *awschart.Wiring {
	if p.Scope.Err() != nil {
		return nil
	}
	wiring := &awschart.Wiring{Fargate: p.Fargate != nil, Objects: p.objects, Needs: p.needs(), Applied: p.applied}
	if p.Controller != nil && p.Controller.Association == nil {
		wiring.RoleARN = p.Controller.Role.PlannedARN(p.Scope)
	}
	if p.Interruption != nil {
		if wiring.QueueName = p.Interruption.Name; p.Interruption.Queue != nil {
			wiring.QueueName = p.Interruption.Queue.Name
		}
	}
	if p.Nodes != nil && p.Nodes.Profile != nil {
		wiring.InstanceProfile = p.Nodes.Profile.Name
	}
	return wiring
}

// Objects returns the node classes and then the node pools, in the API of the pinned
// release. [Parts.Install] delivers them; without it, something else must. Then give each class
// its AMISelectorTerms, since only an install can look up and hold the default.
func (p *Parts) Objects() []tf.Object { return nodes.Manifests(p.orZero().objects) }

// ChartValues returns the values of the controller's chart as one document, for a tool
// other than Terraform. It needs no [Parts.Install].
func (p *Parts) ChartValues() (tf.Object, error) {
	if p.orZero().Scope.Err() != nil {
		return nil, kinds.ErrNotBuilt
	}
	var config chart.Config
	if p.install != nil {
		config = *p.install
	}
	wiring := p.chartWiring()
	if err := wiring.RoleARN.Err(); err != nil {
		return nil, err
	}
	return awschart.Values(p.Scope, config, *wiring)
}
