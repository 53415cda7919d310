package nodeclass

import (
	"errors"
	"strings"

	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/nodepool"
	awsscope "github.com/genhcl/genhcl/internal/aws/scope"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/pools"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

const (
	group = "karpenter.k8s.aws"
	kind  = "EC2NodeClass"
)

func since(first string) release.Span { return release.Span{Since: first} }

var gates = []check.Gate{
	{Path: "amiSelectorTerms.*.name", Releases: since("0.26")},
	{Path: "amiSelectorTerms.*.owner", Releases: since("0.26")},
	{Path: "role", Releases: release.Beta.OrLater()},
	{Path: "securityGroupSelectorTerms.*.name", Releases: release.Beta.OrLater()},
	{Path: "blockDeviceMappings.*.rootVolume", Releases: release.Beta.OrLater()},
	{Path: "instanceStorePolicy", Releases: since("0.34")},
	{Path: "associatePublicIPAddress", Releases: since("0.35")},
	{Path: "capacityReservationSelectorTerms", Releases: since("1.3")},
	{Path: "amiSelectorTerms.*.ssmParameter", Releases: since("1.4")},
	{Path: "blockDeviceMappings.*.ebs.volumeInitializationRate", Releases: since("1.5")},
	{Path: "capacityReservationSelectorTerms.*.instanceMatchCriteria", Releases: since("1.8")},
	{Path: "ipPrefixCount", Releases: since("1.8")},
	{Path: "networkInterfaces", Releases: since("1.11")},
	{Path: "placementGroupSelector", Releases: since("1.11")},
	{Path: "connectionTracking", Releases: since("1.13")},
	{Path: "cpuOptions", Releases: since("1.13")},
	{Path: "enclaveOptions", Releases: since("1.15")},
}

var (
	// onlyRoles holds the two releases whose classes cannot name an instance profile.
	onlyRoles        = release.Span{Since: "0.32", Until: "0.32.1"}
	bottlerocketRAID = since("1.1")
	// wholeTagValues holds the releases that do not read a comma in a selector's tag as "or".
	wholeTagValues = since("0.33")
)

// ownTags holds the tags that Karpenter sets itself, and refuses in a class.
var ownTags = map[string]release.Span{
	"karpenter.sh/provisioner-name": {Since: "0.28", Until: "0.34"},
	"karpenter.sh/managed-by":       {Since: "0.28", Until: "0.37"},
	"karpenter.sh/nodepool":         since("0.32"),
	"karpenter.sh/nodeclaim":        since("0.35"),
	group + "/ec2nodeclass":         since("0.35"),
	"eks:eks-cluster-name":          since("1.0"),
}

// checkRelease reports what the release cannot express.
func (s classSpec) checkRelease(given tf.Object, v release.Version) error {
	var problems check.Problems
	if s.InstanceStorePolicy != "" && s.family().name == bottlerocket.name {
		problems.Nest("instanceStorePolicy", check.Needs(v, bottlerocketRAID, "with Bottlerocket this field"))
	}
	if !s.InstanceProfile.IsZero() && onlyRoles.Contains(v) {
		problems.Nest("instanceProfile", check.Needs(v, since("0.32.2"), "this field"))
	}
	problems.Nest("", check.Gates(given, v, gates))
	for path, disk := range values.Find(given, "blockDeviceMappings.*") {
		if values.Get(disk, "deviceName") == nil || values.Get(disk, "ebs") == nil { // which the alpha webhook refuses
			problems.At(path, check.Needs(v, release.Beta.OrLater(), "a disk without both deviceName and ebs"))
		}
	}
	for key := range s.Tags.Known() {
		if releases, own := ownTags[key]; (own && releases.Contains(v)) || strings.HasPrefix(key, "kubernetes.io/cluster") {
			problems.At([]string{"tags", key}, errors.New("is a tag that Karpenter sets itself; remove it"))
		}
	}
	for path, value := range values.Walk(given) {
		if len(path) == 4 && path[2] == "tags" && strings.Contains(values.Text(value), ",") {
			problems.At(path, check.Needs(v, wholeTagValues, "a value with a comma"))
		}
	}
	return problems.Err()
}

const instance = group + "/instance-"

var labels = map[string]release.Span{
	instance + "category":                        {},
	instance + "family":                          {},
	instance + "generation":                      {},
	instance + "size":                            {},
	instance + "cpu":                             {},
	instance + "memory":                          {},
	instance + "hypervisor":                      {},
	instance + "local-nvme":                      {},
	instance + "encryption-in-transit-supported": {},
	instance + "gpu-name":                        {},
	instance + "gpu-manufacturer":                {},
	instance + "gpu-count":                       {},
	instance + "gpu-memory":                      {},
	instance + "pods":                            {Until: "0.31"},
	instance + "ami-id":                          {Until: "0.31"},
	instance + "network-bandwidth":               since("0.26"),
	instance + "accelerator-name":                since("0.27.3"),
	instance + "accelerator-manufacturer":        since("0.27.3"),
	instance + "accelerator-count":               since("0.27.3"),
	instance + "cpu-manufacturer":                since("0.36"),
	instance + "ebs-bandwidth":                   since("0.37"),
	instance + "cpu-sustained-clock-speed-mhz":   since("1.1"),
	instance + "capability-flex":                 since("1.7"),
	instance + "tenancy":                         since("1.9"),

	"topology.k8s.aws/zone-id":                    since("0.37"),
	group + "/ec2nodeclass":                       since("1.1"),
	group + "/capacity-reservation-id":            since("1.3"),
	group + "/capacity-reservation-type":          since("1.6"),
	group + "/capacity-reservation-interruptible": since("1.10"),
	group + "/placement-group-id":                 since("1.11"),
	group + "/placement-group-partition":          since("1.11"),
}

// Cloud returns what pools need to know of Karpenter on a cluster in AWS.
func Cloud(v release.Version, cluster eks.Cluster) pools.Cloud {
	instances := []nodepool.Requirement{
		nodepool.Require(instance+"category", "In", "c", "m", "r"),
		nodepool.Require(instance+"generation", "Gt", "2"),
	}
	if cluster.IPFamily == eks.IPv6 {
		// Pods get IPv6 addresses only on Nitro. Bare metal is Nitro too, but its hypervisor label
		// is empty, so "In nitro" would drift those nodes.
		instances = append(instances, nodepool.Require(instance+"hypervisor", "NotIn", "xen"))
	}
	return pools.Cloud{
		Release: v, Region: awsscope.Home(cluster).Region, Group: group, Kind: kind, Labels: labels, Instances: instances,
		InstanceLabels: []string{instance + "category", instance + "family", instance + "generation", "node.kubernetes.io/instance-type"},
	}
}
