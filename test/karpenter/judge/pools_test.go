//go:build e2e

package judge

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/aws/karpenter-provider-aws/pkg/providers/amifamily"
	"github.com/aws/karpenter-provider-aws/pkg/providers/instancetype/compatibility"
	"github.com/aws/karpenter-provider-aws/pkg/providers/ssm"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	"sigs.k8s.io/karpenter/pkg/cloudprovider"
	provisioning "sigs.k8s.io/karpenter/pkg/controllers/provisioning/scheduling"
	"sigs.k8s.io/karpenter/pkg/scheduling"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/instanceprofile"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/infra/problem"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/karpenter/internal/ec2types"
	"github.com/genhcl/genhcl/tf"
)

func buildPool(pool nodepool.Spec, class nodeclass.Spec) (*infra.Parts, error) {
	return infra.New(infra.Config{
		Cluster:     infra.Cluster{ARN: tf.Text("arn:aws:eks:" + ec2types.Region + ":111122223333:cluster/prod")},
		Karpenter:   infra.Karpenter{Version: "1.14.0"},
		Nodes:       infra.Nodes{Windows: &instanceprofile.WindowsConfig{}},
		NodePools:   map[string]nodepool.Spec{"default": pool},
		NodeClasses: map[string]nodeclass.Spec{"default": class},
	})
}

// asKarpenters converts an object of genhcl's to Karpenter's type for it.
func asKarpenters[T any](t require.TestingT, object tf.Object) *T {
	encoded, err := json.Marshal(object)
	require.NoError(t, err)
	var converted T
	require.NoError(t, json.Unmarshal(encoded, &converted))
	return &converted
}

// pathAsAMI answers each SSM parameter with its own path, which then stands for an AMI's ID.
type pathAsAMI struct{}

func (pathAsAMI) Get(_ context.Context, parameter ssm.Parameter) (string, error) {
	return parameter.Name, nil
}

// typesOfClass returns the instance types that Karpenter can launch for a class: those that it finds compatible with
// the class, and for which it has an AMI.
func typesOfClass(t *testing.T, spec nodeclass.Spec) (types cloudprovider.InstanceTypes) {
	infos, err := instanceInfos()
	require.NoError(t, err)
	parts, err := buildPool(nodepool.Spec{}, spec)
	require.NoError(t, err)
	class := asKarpenters[awsv1.EC2NodeClass](t, parts.Objects()[0])
	// genhcl does not know the zones, so no pool may exclude them all.
	for _, zone := range append(slices.Clip(poolZones), "us-east-1d") {
		class.Status.Subnets = append(class.Status.Subnets, awsv1.Subnet{Zone: zone, ZoneID: "use1-az" + zone[9:]})
	}
	query, images := amifamily.DescribeImageQuery{}, []string{class.Spec.AMISelectorTerms[0].Name}
	if alias := class.Alias(); alias != nil {
		family := amifamily.GetAMIFamily(alias.Family, nil)
		query, err = family.DescribeImageQuery(t.Context(), pathAsAMI{}, "1.32", alias.Version)
		require.NoError(t, err)
		images = query.Filters[0].Values
	}
	var amis []awsv1.AMI
	for _, image := range images {
		arch := map[bool]string{true: "arm64", false: "amd64"}[strings.Contains(image, "arm64")]
		for _, requirements := range query.RequirementsForImageWithArchitecture(image, arch) {
			ami := awsv1.AMI{ID: image}
			for _, r := range requirements.NodeSelectorRequirements() {
				ami.Requirements = append(ami.Requirements,
					corev1.NodeSelectorRequirement{Key: r.Key, Operator: r.Operator, Values: r.Values})
			}
			amis = append(amis, ami)
		}
	}
	for _, info := range infos {
		if len(class.Spec.CapacityReservationSelectorTerms) > 0 {
			class.Status.CapacityReservations = []awsv1.CapacityReservation{
				{ID: "cr-1", InstanceType: string(info.InstanceType)},
			}
		}
		resolved := ec2types.Resolve(info, class)
		hasAMI := len(amifamily.MapToInstanceTypes([]*cloudprovider.InstanceType{resolved}, amis)) > 0
		if hasAMI && compatibility.IsCompatibleWithNodeClass(info, class, nil) {
			types = append(types, resolved)
		}
	}
	return types
}

// admitted returns the types that Karpenter's scheduler finds compatible with a pool.
func admitted(pool *karpv1.NodePool, types cloudprovider.InstanceTypes) cloudprovider.InstanceTypes {
	requirements := provisioning.NewNodeClaimTemplate(pool).Requirements
	return slices.DeleteFunc(slices.Clone(types), func(it *cloudprovider.InstanceType) bool {
		return it.Requirements.Intersects(requirements) != nil
	})
}

// launches reports whether the scheduler would launch one of a pool's admitted types, within minValues and its limits.
func launches(pool *karpv1.NodePool, types cloudprovider.InstanceTypes) bool {
	types = slices.DeleteFunc(slices.Clone(types), func(it *cloudprovider.InstanceType) bool {
		for resource, limit := range pool.Spec.Limits {
			if limit.Cmp(it.Capacity[resource]) < 0 {
				return true
			}
		}
		return false
	})
	_, _, err := types.SatisfiesMinValues(provisioning.NewNodeClaimTemplate(pool).Requirements)
	return len(types) > 0 && err == nil
}

// losesALabel reports whether the pool asks for a label, but its terms on that label leave no value. Karpenter then
// reads them as DoesNotExist, and launches nodes that meet none of them.
func losesALabel(pool *karpv1.NodePool) bool {
	merged := provisioning.NewNodeClaimTemplate(pool).Requirements
	asked := scheduling.NewLabelRequirements(pool.Spec.Template.Labels).Keys()
	for _, r := range pool.Spec.Template.Spec.Requirements {
		if r.Operator != corev1.NodeSelectorOpNotIn && r.Operator != corev1.NodeSelectorOpDoesNotExist {
			asked.Insert(r.Key)
		}
	}
	return slices.ContainsFunc(asked.UnsortedList(), func(key string) bool { return merged.Get(key).Len() == 0 })
}

func TestAPoolAdmitsTheTypesThatKarpenterDoes(t *testing.T) {
	testkit.Tool(t, "moto_server")
	typesByClass := make([]cloudprovider.InstanceTypes, len(poolClasses))
	for i, class := range poolClasses {
		typesByClass[i] = typesOfClass(t, class)
	}
	outcomes := map[string]int{}
	testkit.Property(t, func(t *rapid.T) {
		for range 4 {
			class, pool := rapid.IntRange(0, len(poolClasses)-1).Draw(t, "class"), drawPool(t)
			drawQuotas(t, &pool)
			outcomes[comparePool(t, pool, poolClasses[class], typesByClass[class])]++
		}
	})
	t.Log(outcomes)
	assert.Greater(t, outcomes["launches"], 1500)
	assert.Greater(t, outcomes["refused"], 500)
	assert.Less(t, outcomes["may launch newer types"], 100)
}

// comparePool requires that genhcl and Karpenter agree on a pool, and returns the outcome.
func comparePool(t *rapid.T, spec nodepool.Spec, class nodeclass.Spec, types cloudprovider.InstanceTypes) string {
	parts, err := buildPool(spec, class)
	if problems, refused := errors.AsType[problem.List](err); refused {
		// A pool with no requirements of its own is judged with none: no default may be the cause.
		written, err := tf.ObjectOf(spec)
		require.NoError(t, err)
		pool := &karpv1.NodePool{Spec: *asKarpenters[karpv1.NodePoolSpec](t, written)}
		pool.Spec.Template.Spec.NodeClassRef = &karpv1.NodeClassReference{
			Group: "karpenter.k8s.aws", Kind: "EC2NodeClass",
		}
		spec.Limits = tf.Map{}
		if unlimited, err := buildPool(spec, class); err == nil { // the limits are the cause, so the defaults count
			pool.Spec.Template = asKarpenters[karpv1.NodePool](t, unlimited.Objects()[1]).Spec.Template
		}
		if pool.RuntimeValidate(t.Context()) == nil && !losesALabel(pool) {
			require.False(t, launches(pool, admitted(pool, types)), "Karpenter launches, but genhcl says: %v", problems)
		}
		return "refused"
	}
	require.NoError(t, err)

	pool, ours := asKarpenters[karpv1.NodePool](t, parts.Objects()[1]), parts.Pools()[0]
	theirs := admitted(pool, types)
	names := []string{}
	for _, it := range theirs {
		names = append(names, it.Name)
	}
	slices.Sort(names)
	require.Equal(t, names, ours.InstanceTypes)
	require.False(t, losesALabel(pool))
	if launches(pool, theirs) {
		return "launches"
	}
	isDoubt := func(w problem.Problem) bool { return w.Code == "unknown-instance-type" }
	isNewer := func(note string) bool { return strings.HasPrefix(note, "Newer types") }
	require.True(t, slices.ContainsFunc(parts.Warnings(), isDoubt) || slices.ContainsFunc(ours.Notes, isNewer),
		"Karpenter launches nothing, and genhcl is silent")
	return "may launch newer types"
}
