package nodeclass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/nodes"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
)

// review finds what the CRD accepts in a class, but Karpenter, EC2 or the node then refuses or ignores.
type review struct {
	spec       classSpec
	release    release.Version
	kubernetes release.Kubernetes
	// family is zero if an expression or extra decides it.
	family family
	// published says that every term selects an image that AWS publishes for the family, so that its disks are known.
	published bool
	// userData is empty if the class has none, and also if hiddenUserData says that an expression or extra supplies it.
	userData       string
	hiddenUserData bool
	// cluster is the cluster's name, or empty if an expression supplies it.
	cluster string
	// pools returns the pools that use the class.
	pools func() []nodepool.Spec

	errors, warnings check.Problems
}

func (s classSpec) newReview(scope *eks.Scope) review {
	r := review{spec: s, release: scope.Release, kubernetes: scope.Kubernetes, cluster: values.Text(scope.ClusterName)}
	if !s.hidesFamily() {
		r.family = s.family()
	}
	r.userData, _ = s.UserData.Literal()
	r.hiddenUserData = s.UserData.IsExpression() || s.hides("userData")
	return r
}

// review returns the errors and the warnings about the spec's AMIs, disks, kubelet settings and user data. Call
// [classSpec.withAMI] first. The wiring may be nil.
func (s classSpec) review(scope *eks.Scope, name string, w *Wiring) (errors, warnings check.Problems) {
	r := s.newReview(scope)
	r.pools = func() []nodepool.Spec {
		if w == nil {
			return nil
		}
		return w.PoolsOf(name)
	}
	r.published = r.checkImages()
	r.checkDisks()
	r.checkInstanceStore()
	r.checkKubelet()
	for _, kubelet := range r.kubeletsInUse() {
		r.spec.Kubelet = kubelet
		r.checkUserData()
	}
	return fields.Excuse(s, r.errors), fields.Excuse(s, r.warnings)
}

// kubeletsInUse returns the kubelet settings that the class's nodes get. Up to 1.0 they can differ by pool.
func (r *review) kubeletsInUse() (all []nodepool.Kubelet) {
	var pools []nodepool.Spec
	if r.release.In(releases.PoolKubelet) && r.userData != "" {
		pools = r.pools()
	}
	for _, pool := range pools {
		if nodes.HasOwnKubelet(pool) {
			all = append(all, pool.Original.Kubelet)
		}
	}
	if len(all) == 0 || len(all) < len(pools) {
		all = append(all, r.spec.Kubelet)
	}
	return all
}

// hidesFamily reports whether extra or an expression decides the AMI family.
func (s classSpec) hidesFamily() bool {
	return s.hides("amiFamily") || (s.AMIFamily == "" && s.hidesAMI())
}

// userDataLacks reports whether the user data is known, and contains none of the words outside its comment lines. Case,
// hyphens and underscores do not matter, so maxPods also finds --max-pods.
func (r *review) userDataLacks(words ...string) bool {
	text := check.Fold(withoutComments(readable(r.userData)))
	return !r.hiddenUserData &&
		!slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, check.Fold(word)) })
}

func (r *review) failf(field, format string, args ...any) {
	addTo(&r.errors, "", field, fmt.Sprintf(format, args...))
}

func (r *review) warnf(kind warning.Kind, field, format string, args ...any) {
	addTo(&r.warnings, kind.Code, field, fmt.Sprintf(format, args...))
}

// failOrWarnf adds an error if the fault is certain, and otherwise a warning.
func (r *review) failOrWarnf(certain bool, kind warning.Kind, field, format string, args ...any) {
	if certain {
		r.failf(field, format, args...)
	} else {
		r.warnf(kind, field, format, args...)
	}
}

// refusedf reports a value in the user data that the node refuses. It is only a warning for the family Custom, whose
// image may not read the value at all.
func (r *review) refusedf(certain bool, format string, args ...any) {
	r.failOrWarnf(certain && r.family.name != custom, warning.UserDataInvalid, userData, format, args...)
}

// addTo adds a problem. A field gets only one problem of each kind, but user data is one field with room for many
// faults. So a further message, which must start with a verb, is appended to the first.
func addTo(problems *check.Problems, code, field, message string) {
	const longest = 1500
	path := values.SplitPath(field)
	at := slices.IndexFunc(*problems, func(p problem.Problem) bool {
		return p.Code == code && slices.Equal(p.Path, path)
	})
	if at < 0 {
		*problems = append(*problems, problem.Problem{Path: path, Code: code, Message: message})
	} else if first := &(*problems)[at]; len(first.Message) < longest && !strings.Contains(first.Message, message) {
		first.Message += ". It also " + message
	}
}
