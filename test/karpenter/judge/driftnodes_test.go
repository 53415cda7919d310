package judge

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	awsapis "github.com/aws/karpenter-provider-aws/pkg/apis"
	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	awscloud "github.com/aws/karpenter-provider-aws/pkg/cloudprovider"
	"github.com/aws/karpenter-provider-aws/pkg/providers/instance"
	"github.com/aws/karpenter-provider-aws/pkg/providers/instancetype"
	"github.com/aws/karpenter-provider-aws/pkg/providers/placementgroup"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"
	karpv1 "sigs.k8s.io/karpenter/pkg/apis/v1"
	"sigs.k8s.io/karpenter/pkg/cloudprovider"
	provisioning "sigs.k8s.io/karpenter/pkg/controllers/provisioning/scheduling"
	"sigs.k8s.io/karpenter/pkg/scheduling"

	"github.com/genhcl/genhcl/tf"
)

// This file asks Karpenter which nodes an edit replaces. The hashes, the test of requirements and the provider's
// IsDrifted are Karpenter's, and the defaults are the API server's. Only the AWS account is ours.

// driftSchemas maps the kind of each of Karpenter's CRDs to its schema.
var driftSchemas = sync.OnceValues(func() (map[string]*schema.Structural, error) {
	schemas := map[string]*schema.Structural{}
	for _, crd := range awsapis.CRDs {
		var internal apiextensions.JSONSchemaProps
		err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(
			crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &internal, nil)
		if err != nil {
			return nil, err
		}
		if schemas[crd.Spec.Names.Kind], err = schema.NewStructural(&internal); err != nil {
			return nil, err
		}
	}
	return schemas, nil
})

// driftObjects is a pool and its class, as the API server stores them and Karpenter resolves them.
type driftObjects struct {
	pool  karpv1.NodePool
	class awsv1.EC2NodeClass
}

func newDriftObjects(t *rapid.T, objects []tf.Object, pool string) (o driftObjects) {
	schemas, err := driftSchemas()
	require.NoError(t, err)
	store := func(kind, name string, into any) {
		for _, object := range objects {
			var fields map[string]any
			driftRecode(t, object, &fields)
			if fields["kind"] == kind && fields["metadata"].(map[string]any)["name"] == name {
				defaulting.PruneNonNullableNullsWithoutDefaults(fields, schemas[kind])
				defaulting.Default(fields, schemas[kind])
				driftRecode(t, fields, into)
			}
		}
	}
	store("NodePool", pool, &o.pool)
	store("EC2NodeClass", o.pool.Spec.Template.Spec.NodeClassRef.Name, &o.class)
	spec, status := o.class.Spec, &o.class.Status
	for _, id := range driftSelect(t, "subnet", spec.SubnetSelectorTerms) {
		status.Subnets = append(status.Subnets, awsv1.Subnet{ID: id})
	}
	for _, id := range driftSelect(t, "sg", spec.SecurityGroupSelectorTerms) {
		status.SecurityGroups = append(status.SecurityGroups, awsv1.SecurityGroup{ID: id})
	}
	for _, id := range driftSelect(t, "cr", spec.CapacityReservationSelectorTerms) {
		status.CapacityReservations = append(status.CapacityReservations, awsv1.CapacityReservation{ID: id})
	}
	for _, id := range slices.Backward(driftSelect(t, "ami", spec.AMISelectorTerms)) { // the newest first
		status.AMIs = append(status.AMIs, awsv1.AMI{ID: id})
	}
	o.class.Annotations = map[string]string{
		awsv1.AnnotationEC2NodeClassHash:        o.class.Hash(nil),
		awsv1.AnnotationEC2NodeClassHashVersion: awsv1.EC2NodeClassHashVersion,
	}
	return o
}

func driftRecode(t require.TestingT, from, into any) {
	encoded, err := json.Marshal(from)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, into))
}

// driftAccount describes the resources of the account, of which there are three of each kind. A value lists everything
// that a term may say, with a tag as "tags.KEY".
var driftAccount = map[string]map[string]string{
	"a": {
		"tags.tier": "a", "owner": "self", "ownerID": "111122223333", "instanceMatchCriteria": "open",
		"alias": "al2023@v20260701", "tags.karpenter.sh/discovery": "prod", "tags.aws:eks:cluster-name": "prod",
	},
	"b": {
		"tags.tier": "b", "owner": "amazon", "ownerID": "444455556666", "instanceMatchCriteria": "targeted",
		"alias": "al2023@v20260714 al2023@latest", "tags.karpenter.sh/discovery": "prod",
	},
	"c": {"alias": "bottlerocket@latest"},
}

// driftSelect returns the IDs of the resources of one kind that match any of the terms.
func driftSelect(t *rapid.T, kind string, selector any) (ids []string) {
	var terms []map[string]any
	driftRecode(t, selector, &terms)
	for _, name := range slices.Sorted(maps.Keys(driftAccount)) {
		has := maps.Clone(driftAccount[name])
		has["id"], has["name"], has["ssmParameter"] = kind+"-0000000000000000"+name, name, "/"+name
		has["tags.all"] = "x"
		fails := func(key string, pattern any) bool {
			return !slices.ContainsFunc(strings.Fields(has[key]), func(value string) bool {
				matches, _ := path.Match(pattern.(string), value)
				return matches
			})
		}
		if slices.ContainsFunc(terms, func(term map[string]any) bool {
			tags, _ := term["tags"].(map[string]any)
			for key, value := range tags {
				if fails("tags."+key, value) {
					return false
				}
			}
			for key, value := range term {
				if key != "tags" && fails(key, value) {
					return false
				}
			}
			return true
		}) {
			ids = append(ids, has["id"])
		}
	}
	return ids
}

// driftNode is a running node.
type driftNode struct {
	claim    karpv1.NodeClaim
	instance instance.Instance
}

// nodes returns a node for each subnet, reservation and set of labels with which the pool can launch one.
func (o driftObjects) nodes() (nodes []driftNode) {
	status := o.class.Status
	reservations := []*instance.CapacityReservationDetails{nil}
	for _, reservation := range status.CapacityReservations {
		reservations = append(reservations, &instance.CapacityReservationDetails{ID: reservation.ID})
	}
	for _, labels := range o.labels() {
		for _, subnet := range status.Subnets {
			for _, reservation := range reservations {
				var n driftNode
				n.instance.SubnetID, n.instance.CapacityReservationDetails = subnet.ID, reservation
				for _, group := range status.SecurityGroups {
					n.instance.SecurityGroupIDs = append(n.instance.SecurityGroupIDs, group.ID)
				}
				n.claim.Labels, n.claim.Annotations = labels, o.class.Annotations
				n.claim.Status.ImageID, n.claim.Status.ProviderID = status.AMIs[0].ID, "aws:///zone/i-1"
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

// labels returns each set of labels that the pool allows, among a few. The test of instance types covers the rest.
func (o driftObjects) labels() (all []map[string]string) {
	requirements := provisioning.NewNodeClaimTemplate(&o.pool).Requirements
	teams := []string{""}
	if requirements.Has("team") { // Karpenter gives a node any value that the requirement allows
		teams = []string{"a", "b", "c"}
	}
	for _, machine := range [][2]string{{"amd64", "on-demand"}, {"arm64", "on-demand"}, {"amd64", "spot"}} {
		for _, team := range teams {
			labels := map[string]string{
				corev1.LabelArchStable: machine[0], karpv1.CapacityTypeLabelKey: machine[1], "team": team,
				corev1.LabelOSStable: "linux", corev1.LabelTopologyZone: "eu-west-1a",
				karpv1.NodePoolLabelKey: o.pool.Name, corev1.LabelInstanceTypeStable: driftType,
				awsv1.LabelInstanceCategory: "m", awsv1.LabelInstanceGeneration: "7",
				awsv1.LabelPlacementGroupID: driftPlacement(&o.class),
			}
			maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
			if scheduling.NewLabelRequirements(labels).Intersects(requirements) == nil {
				all = append(all, labels)
			}
		}
	}
	return all
}

// driftReason returns why Karpenter replaces a node that old launched, or "" if it keeps the node.
func (o driftObjects) driftReason(t *rapid.T, old driftObjects, n driftNode) string {
	wanted := scheduling.NewNodeSelectorRequirementsWithMinValues(o.pool.Spec.Template.Spec.Requirements...)
	switch {
	case o.pool.Hash() != old.pool.Hash():
		return "NodePoolDrifted"
	case scheduling.NewLabelRequirements(n.claim.Labels).Compatible(wanted) != nil:
		return "RequirementsDrifted"
	}
	provider := awscloud.New(driftTypes{}, driftInstances{one: &n.instance}, nil, driftClient{objects: &o},
		nil, nil, nil, driftPlacements{}, nil, nil)
	reason, err := provider.IsDrifted(t.Context(), &n.claim)
	require.NoError(t, err)
	return string(reason)
}

// These stand in for the providers that IsDrifted reads.
type (
	driftTypes     struct{ instancetype.Provider }
	driftInstances struct {
		instance.Provider
		one *instance.Instance
	}
	driftPlacements struct{}
	driftClient     struct {
		client.Client
		objects *driftObjects
	}
)

const driftType = "m7.large"

func (driftTypes) List(context.Context, instancetype.NodeClass) ([]*cloudprovider.InstanceType, error) {
	return []*cloudprovider.InstanceType{{Name: driftType}}, nil
}

func (i driftInstances) Get(context.Context, string, ...instance.Options) (*instance.Instance, error) {
	return i.one, nil
}

func (driftPlacements) Get(_ context.Context, class placementgroup.NodeClass) (*placementgroup.PlacementGroup, error) {
	return &placementgroup.PlacementGroup{ID: driftPlacement(class.(*awsv1.EC2NodeClass))}, nil
}

// driftPlacement returns the ID of a class's placement group, or "" if it has none.
func driftPlacement(class *awsv1.EC2NodeClass) string {
	switch selector := class.Spec.PlacementGroupSelector; {
	case selector == nil:
		return ""
	case selector.ID != nil:
		return *selector.ID
	default:
		return "pg-0000000000000000" + *selector.Name
	}
}

func (c driftClient) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	switch into := into.(type) {
	case *karpv1.NodePool:
		*into = c.objects.pool
	case *awsv1.EC2NodeClass:
		*into = c.objects.class
	}
	return nil
}
