package scaffold

import (
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/command/generate"
	"github.com/genhcl/genhcl/internal/command/scaffold/nodegroup"
)

// oneOf draws one of the values, or now and then any text.
func oneOf(values ...string) *rapid.Generator[string] {
	likely := rapid.SampledFrom(values)
	return rapid.OneOf(likely, likely, likely, likely, likely, awkward)
}

var awkward = rapid.OneOf(rapid.String(),
	rapid.StringOf(rapid.RuneFrom([]rune(" \t\n\r\u0085\u2028#:-{}[],'\"$%&*!|>a1"))),
	rapid.SampledFrom([]string{
		"expr", "file", "<<", "null", "~", "no", "0x1F", "1e3", "1_000", "12:30", "2026-01-01",
		"${a}",
	}))

// templateValues has likely values for the fields of a launch template, by their paths.
var templateValues = [][]string{
	{"instanceType", "m5.large", "m7g.large", "p5.48xlarge"},
	{"imageId", "ami-0123456789abcdef0"},
	{"securityGroupIdSet.item", "sg-0a"},
	{"securityGroupSet.item", "nodes"},
	{"blockDeviceMappingSet.item.deviceName", "/dev/xvda", "/dev/xvdb", "/dev/sda1"},
	{"blockDeviceMappingSet.item.ebs.volumeSize", "1", "100", "99999"},
	{"blockDeviceMappingSet.item.ebs.volumeType", "gp2", "gp3", "io2", "st1"},
	{"blockDeviceMappingSet.item.ebs.iops", "100", "16000"},
	{"blockDeviceMappingSet.item.ebs.encrypted", "true", "false"},
	{"blockDeviceMappingSet.item.ebs.kmsKeyId", keyARN, "alias/a", "1234abcd-12ab-34cd-56ef-1234567890ab"},
	{"metadataOptions.httpPutResponseHopLimit", "1", "2"},
	{"networkInterfaceSet.item.ipv4PrefixCount", "1"},
	{"networkInterfaceSet.item.associatePublicIpAddress", "true"},
	{"placement.tenancy", "default", "dedicated", "host"},
	{"placement.availabilityZone", "eu-west-1a", "us-east-1a"},
	{"placement.groupName", "hpc"},
	{"enclaveOptions.enabled", "true"},
	{"cpuOptions.nestedVirtualization", "enabled"},
	{"capacityReservationSpecification.capacityReservationTarget.capacityReservationId", "cr-0123456789abcdef0"},
	{
		"userData", "#!/bin/bash\ntrue", "echo a: b", "[settings.kubernetes]\nmax-pods = 0\n",
		"<powershell>a</powershell>",
		"#!/bin/sh\n/etc/eks/bootstrap.sh prod --kubelet-extra-args '--node-labels=a=b,c --register-with-taints=d'\n",
		"apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster:\n    name: a\n  kubelet:\n" +
			"    config: {clusterDNS: [a, b], kubeReserved: {cpu: c, d: 1}, evictionHard: {expr: e}}\n",
		"[settings.kubernetes]\ncluster-name = 'a'\ncluster-dns-ip = ['10.0.0.1', '10.0.0.2']\n",
		"MIME-Version: 1.0\nbroken", "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n",
	},
}

func setField(f *account.Field, path, value string) {
	for name := range strings.SplitSeq(path, ".") {
		if f.At(name) == nil {
			f.Fields = append(f.Fields, &account.Field{XMLName: xml.Name{Local: name}})
		}
		f = f.At(name)
	}
	f.Text = value
}

func drawGroup(t *rapid.T, name string) nodegroup.Group {
	draw := func(values ...string) *string { return new(oneOf(values...).Draw(t, "text")) }
	size := func() *int32 { return new(rapid.Int32Range(0, 200).Draw(t, "size")) }
	pairs := rapid.MapOfN(oneOf("team", "karpenter.sh/capacity-type", "kubernetes.io/arch", "kubernetes.io/os", "aws:a",
		"karpenter.k8s.aws/instance-family", "topology.kubernetes.io/zone"), oneOf("a", "arm64", "spot", "c5"), 0, 3)
	described := types.Nodegroup{
		AmiType:        rapid.SampledFrom(types.AMITypes("").Values()).Draw(t, "amiType"),
		CapacityType:   rapid.SampledFrom(types.CapacityTypes("").Values()).Draw(t, "capacityType"),
		Version:        draw("1.34", "1.32", "1.24"),
		ReleaseVersion: draw("1.34.2-20260714", "1.46.0-431fe75a", "1.34-2026.07.14", "ami-0123456789abcdef0"),
		InstanceTypes: rapid.SliceOfN(oneOf("m5.large", "m7g.large", "g5.xlarge", "t2.nano", "m99.large"), 0,
			3).Draw(t, "types"),
		Subnets:  []string{rapid.SampledFrom([]string{"subnet-0a", "subnet-0b"}).Draw(t, "subnet")},
		NodeRole: new(rolePrefix + rapid.SampledFrom([]string{"a", "A", "eks/b", "123", "expr"}).Draw(t, "role")),
		Labels:   pairs.Draw(t, "labels"), Tags: pairs.Draw(t, "tags"), DiskSize: size(),
		ScalingConfig: &types.NodegroupScalingConfig{MinSize: size(), MaxSize: size()},
		UpdateConfig:  &types.NodegroupUpdateConfig{MaxUnavailablePercentage: size()},
	}
	for range rapid.IntRange(0, 2).Draw(t, "taints") {
		effect := rapid.SampledFrom(types.TaintEffect("").Values()).Draw(t, "effect")
		described.Taints = append(described.Taints,
			types.Taint{Key: draw("a", "b"), Value: draw("", "c"), Effect: effect})
	}
	group := nodegroup.Group{NodeGroup: account.NewNodeGroup(name, described), Template: &account.Field{}}
	for _, row := range rapid.SliceOfN(rapid.SampledFrom(templateValues), 0, 8).Draw(t, "fields") {
		value := *draw(row[1:]...)
		if row[0] == "userData" {
			value = base64.StdEncoding.EncodeToString([]byte(value))
		}
		setField(group.Template, row[0], value)
	}
	return group
}

func TestAnyClusterGivesAValidConfigThatMentionsEveryUnknownField(t *testing.T) {
	names := rapid.OneOf(rapid.StringMatching(`[0-9A-Za-z][\w-]{0,62}`),
		rapid.SampledFrom([]string{"default", "default-group", "a", "A", "a-2", "expr", "file", "null", "no", "1e3"}))
	rapid.Check(t, func(t *rapid.T) {
		c := newCluster(rapid.SampledFrom([]string{"1.21", "1.24", "1.25", "1.32", "1.34", "1.37"}).Draw(t,
			"kubernetes"))
		c.IPFamily = rapid.SampledFrom([]string{"ipv4", "ipv4", "ipv6"}).Draw(t, "ipFamily")
		var markers []string
		for i, name := range rapid.SliceOfNDistinct(names, 1, 3, rapid.ID).Draw(t, "names") {
			group := drawGroup(t, name)
			parent := rapid.SampledFrom([]string{
				"", "placement.", "metadataOptions.", "blockDeviceMappingSet.item.ebs.", "networkInterfaceSet.item.",
			}).Draw(t, "parent")
			markers = append(markers, fmt.Sprint("marker", i))
			setField(group.Template, parent+"newField", markers[i])
			c.nodeGroups = append(c.nodeGroups, group)
		}
		w := write(t, c)
		for _, marker := range markers {
			require.Contains(t, w.comments, marker)
		}
		cluster, _, err := load("", []byte(w.text))
		require.NoError(t, err)
		_, err = generate.OneFile(cluster, "hcl")
		require.NoError(t, err, w.text)
		_, _, err = load("", []byte(w.text+"install: {}\n"))
		require.NoError(t, err, w.text)
	})
}

func TestAnyTagOrScriptArrivesUnchangedOrIsAComment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key, value := "k"+awkward.Draw(t, "key"), awkward.Draw(t, "value")
		script := awkward.Draw(t, "start") + "\ntrue\n" + awkward.Draw(t, "end") + "."
		group := newGroup(t, "a", onOwnImage, userData(script))
		group.Tags = map[string]string{key: value}
		w := write(t, newCluster("1.34", group))
		if tags := w.at(class + "tags"); tags != nil {
			require.Equal(t, map[string]any{key: value}, tags)
		} else {
			require.Contains(t, w.comments, "Not carried over")
		}
		if got := w.at(class + "userData"); got != nil {
			require.Equal(t, strings.ReplaceAll(strings.TrimPrefix(script, "\uFEFF"), "\r\n", "\n"), got)
		} else {
			require.Contains(t, w.comments, "Not carried over: the user data")
		}
	})
}
