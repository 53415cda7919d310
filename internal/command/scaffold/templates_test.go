package scaffold

import (
	"bytes"
	"compress/gzip"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/aws/account"
)

// tag returns an XML element.
func tag(name string, content ...string) string {
	return "<" + name + ">" + strings.Join(content, "") + "</" + name + ">"
}

func mapping(device string, ebs ...string) string {
	return tag("item", tag("deviceName", device), tag("ebs", ebs...))
}

func tagsFor(resource, key, value string) string {
	return tag("item", tag("resourceType", resource), tag("tagSet", tag("item", tag("key", key), tag("value", value))))
}

func TestLaunchTemplates(t *testing.T) {
	const mappings, disks = "blockDeviceMappingSet", class + "blockDeviceMappings"
	const groups = class + "securityGroupSelectorTerms"
	reservation := tag("capacityReservationSpecification",
		tag("capacityReservationTarget", tag("capacityReservationId", "cr-0123456789abcdef0")))
	block := reservation + tag("instanceMarketOptions", tag("marketType", "capacity-block"))
	encrypted := func(key string) string {
		return tag(mappings, mapping("/dev/xvda", tag("encrypted", "true"), tag("kmsKeyId", key)))
	}
	runCases(t, []groupCase{
		{
			name: "the instance type", fields: "instanceTypes: []", template: tag("instanceType", "c5.4xlarge"),
			want:     want{requirements + "0.values": "[c5.4xlarge]", limits: "{cpu: 80}"},
			comments: []string{"version 3 of the launch template nodes"},
		},
		{
			name: "no instance type", fields: "instanceTypes: []", template: tag("disableApiStop", "false"),
			want: want{requirements + "0.values": "[t3.medium]"},
		},
		{
			name: "disks",
			template: tag(mappings, mapping("/dev/xvdf", tag("snapshotId", "snap-0123456789abcdef0")),
				mapping("/dev/xvda", tag("volumeSize", "80"), tag("volumeType", "gp3"), tag("iops", "4000"),
					tag("throughput", "250"), tag("encrypted", "false"), tag("deleteOnTermination", "true"))),
			want: want{disks: `[{deviceName: /dev/xvda, ebs: {volumeSize: 80Gi, volumeType: gp3, iops: 4000,
				throughput: 250,
				encrypted: false, deleteOnTermination: true}},
				{deviceName: /dev/xvdf, ebs: {snapshotID: snap-0123456789abcdef0}}]`},
		},
		{
			name: "a key by its ID", template: encrypted(keyARN[strings.Index(keyARN, "/")+1:]),
			want: want{
				disks + ".0.ebs":      `{volumeSize: 20Gi, encrypted: true, kmsKeyID: "` + keyARN + `"}`,
				"nodes.ebsKmsKeyArns": `["` + keyARN + `"]`,
			},
		},
		{
			name: "a key by its alias", template: encrypted("alias/nodes"),
			want:     want{disks + ".0.ebs.kmsKeyID": "alias/nodes", "nodes.ebsKmsKeyArns": "null"},
			warnings: []string{"volume-key-not-allowed"},
		},
		{
			name: "a disk's setting that EC2 would refuse",
			template: tag(mappings, mapping("/dev/xvda", tag("volumeType", "gp2"), tag("iops", "3000")),
				tag("item", tag("deviceName", "/dev/sdb"), tag("noDevice"))),
			want:     want{disks: "[{deviceName: /dev/xvda, ebs: {volumeSize: 20Gi, volumeType: gp2}}]"},
			comments: []string{"Not carried over: iops: 3000", "[{deviceName: /dev/sdb}]"},
		},
		{
			name: "security groups", template: tag("securityGroupIdSet", tag("item", "sg-0b"), tag("item", "sg-0a")),
			want: want{groups: "[{id: sg-0a}, {id: sg-0b}]"},
		},
		{
			name: "network interfaces",
			template: tag("networkInterfaceSet",
				tag("item", tag("deviceIndex", "1"), tag("interfaceType", "efa")),
				tag("item", tag("deviceIndex", "0"), tag("associatePublicIpAddress", "false"),
					tag("ipv4PrefixCount", "2"),
					tag("deleteOnTermination", "true"), tag("groupSet", tag("groupId", "sg-0a")),
					tag("connectionTrackingSpecification", tag("udpTimeout", "45")))),
			want: want{
				groups: "[{id: sg-0a}]", class + "associatePublicIPAddress": "false", class + "ipPrefixCount": "2",
				class + "connectionTracking": "{udpTimeout: 45}",
			},
			comments: []string{"Not carried over: networkInterfaceSet: [{deviceIndex: 1, interfaceType: efa}]."},
		},
		{
			name: "metadata options and monitoring",
			template: tag("monitoring", tag("enabled", "true")) + tag("metadataOptions", tag("httpTokens", "required"),
				tag("httpPutResponseHopLimit", "3"), tag("httpProtocolIpv6", "enabled"),
				tag("instanceMetadataTags", "enabled")),
			want: want{
				class + "metadataOptions": `{httpTokens: required, httpPutResponseHopLimit: 3,
					httpProtocolIPv6: enabled}`,
				class + "detailedMonitoring": "true",
			},
			comments: []string{"Not carried over: metadataOptions: {instanceMetadataTags: enabled}."},
		},
		{
			name: "tags", fields: "tags: {Name: group, team: a}",
			template: tag("tagSpecificationSet", tagsFor("instance", "Name", "web"), tagsFor("volume", "Name", "web"),
				tagsFor("volume", "backup", "daily")),
			want: want{class + "tags": "{Name: web, team: a}"},
			comments: []string{
				"Not carried over: Name: group", "[{resourceType: volume, tagSet: [{key: backup, value: daily}]}]",
			},
		},
		{
			name: "placement", template: tag("placement", tag("groupName", "hpc"), tag("tenancy", "dedicated")),
			want: want{class + "placementGroupSelector": "{name: hpc}", requirements + "3.values": "[dedicated]"},
		},
		{
			name: "a field that the release lacks", kubernetes: "1.25", fields: "releaseVersion: 1.25.16-20250101",
			template: tag("placement", tag("groupName", "hpc")),
			want:     want{class + "placementGroupSelector": "null", limits: paused},
			comments: []string{"Not carried over: placementGroupSelector: {name: hpc}", "needs Karpenter 1.11"},
		},
		{
			name: "a capacity block", fields: "capacityType: CAPACITY_BLOCK", template: block,
			want: want{
				class + "capacityReservationSelectorTerms": "[{id: cr-0123456789abcdef0}]",
				requirements + "2.values":                  "[reserved]",
			},
		},
		{
			name: "a capacity block before Karpenter 1.6", kubernetes: "1.25", template: block,
			fields: "capacityType: CAPACITY_BLOCK, releaseVersion: 1.25.16-20250101", want: want{limits: paused},
		},
		{
			name: "fields that genhcl has never heard of",
			template: tag("keyName", "ops") + tag("warpDrive", tag("speedSet", tag("item", "9"))) + tag("note",
				"a\nb: c"),
			comments: []string{"Not carried over: keyName: ops", "warpDrive: {speedSet: [9]}", `note: "a\nb: c"`},
		},
	})
}

func TestSecurityGroupsAreTheGroupsOwn(t *testing.T) {
	named := func(ids ...string) string {
		return tag("securityGroupIdSet", tag("item", strings.Join(ids, "</item><item>")))
	}
	c := newCluster("1.34", newGroup(t, "a", "", ""), newGroup(t, "b", "", named("sg-0b", "sg-055")))
	c.instances, c.forSSH = []account.Instance{{Groups: []account.SecurityGroup{{ID: "sg-0b"}}}}, []string{"sg-055"}
	w := write(t, c)
	w.require(t, want{
		"nodes.securityGroupIds": "[sg-0b]", class + "securityGroupSelectorTerms": "[{id: sg-0c}]",
		"nodeClasses.b": "{nodeRole: nodes, amiSelectorTerms: [{alias: al2023@v20260714}]}",
	})
	assert.Contains(t, w.comments, "Not carried over: id: sg-055. It is for SSH")
}

func TestAnUnreadableTemplatePausesOnlyItsPool(t *testing.T) {
	denied := newGroup(t, "a", "", tag("keyName", "ops"))
	denied.Template, denied.TemplateErr = nil, errors.New("no permission\r\nkey: \u2028value")
	w := write(t, newCluster("1.34", denied, newGroup(t, "b", "", "")))
	w.require(t, want{limits: paused, "nodePools.b.limits": "{cpu: 10}", "nodeClasses.b.nodeRole": "nodes"})
	assert.Contains(t, w.comments, "everything in version 3 of the launch template nodes, because no permission")
	assert.Contains(t, w.notes, "could not be read: no permission")
}

func TestUserData(t *testing.T) {
	const script = "#!/bin/bash\necho ${HOME} %{a} {{b}} \n\n\ttrue\n"
	const unregistered = "karpenter.sh/unregistered:NoExecute"
	inMIME := func(kind, content string) string {
		return "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"B\"\n\n--B\nContent-Type: " + kind +
			"\n\n" +
			content + "--B--\n"
	}
	nodeConfig := func(kubelet string) string {
		return inMIME("application/node.eks.aws",
			"---\napiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n"+kubelet)
	}
	bootstrap := func(arguments string) string { return "#!/bin/bash\n/etc/eks/bootstrap.sh prod" + arguments + "\n" }
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, err := writer.Write([]byte(script))
	require.NoError(t, errors.Join(err, writer.Close()))
	data, q, multipart := class+"userData", strconv.Quote, inMIME("text/x-shellscript", script)
	const bottlerocket = "[settings.kubernetes]\ncluster-name = \"prod\"\nmax-pods = 58\n" +
		"[settings.kubernetes.node-labels]\n"

	runCases(t, []groupCase{
		{name: "MIME", template: userData(multipart), want: want{data: q(multipart)}},
		{name: "CRLF", template: userData(strings.ReplaceAll(multipart, "\n", "\r\n")), want: want{data: q(multipart)}},
		{name: "gzip", template: userData(zipped.String()), want: want{data: q(script)}},
		{name: "MIME with no content", template: userData(inMIME("text/x-shellscript", "")), want: want{data: "null"}},
		{
			name: "binary", template: userData("\xff\xfe"),
			want: want{data: "null", limits: paused}, comments: []string{"not text"},
		},
		{
			name: "too long", template: userData(script + strings.Repeat("true\n", 4000)),
			want:     want{data: "null", limits: paused},
			comments: []string{"Not carried over: the user data", "EC2 allows"},
		},
		{
			name: "PowerShell", fields: "amiType: WINDOWS_FULL_2022_x86_64, releaseVersion: 1.34-2026.07.14",
			template: userData("<powershell>\r\n  Write-Host $env:PATH\r\n</powershell>"),
			want:     want{data: q("  Write-Host $env:PATH\n")},
		},
		{
			name: "the most pods", template: userData(nodeConfig("    config:\n      maxPods: 110\n")),
			want: want{class + "kubelet": "{maxPods: 110}"},
		},
		{
			name: "an image that calls bootstrap.sh", fields: onOwnImage, template: userData(bootstrap("")),
			want: want{
				class + "amiFamily": "Custom",
				data: q(bootstrap(" --kubelet-extra-args '--register-with-taints=" + unregistered +
					"'")),
			},
			comments: []string{"Added: the taint " + unregistered},
		},
		{
			name: "bootstrap.sh with labels and taints", fields: onOwnImage,
			template: userData(bootstrap(` --kubelet-extra-args "--node-labels=eks.amazonaws.com/nodegroup=a,` +
				`team=b,id=$ID,` +
				`eks.amazonaws.com/nodegroup-image=${AMI} --register-with-taints=c=d:NoSchedule"`)),
			want: want{
				labels: "{team: b}", nodeSpec + "taints": "[{key: c, value: d, effect: NoSchedule}]",
				data: q(bootstrap(` --kubelet-extra-args "--node-labels=team=b,id=$ID --register-with-taints=` +
					unregistered + `,c=d:NoSchedule"`)),
			},
			comments: []string{"Not carried over: eks.amazonaws.com/nodegroup=a"},
		},
		{
			name: "taints that the script computes", fields: onOwnImage,
			template: userData(bootstrap(` --kubelet-extra-args "--register-with-taints=${TAINTS}"`)),
			want:     want{data: q(bootstrap(` --kubelet-extra-args "--register-with-taints=${TAINTS}"`))},
			comments: []string{"The script computes taints"}, warnings: []string{"unregistered-taint"},
		},
		{
			name: "an image with a NodeConfig", fields: onOwnImage,
			template: userData(nodeConfig("    flags:\n    - --node-labels=eks.amazonaws.com/nodegroup=a,team=b\n")),
			image:    tag("blockDeviceMapping", mapping("/dev/sda1", tag("volumeSize", "50"))),
			want: want{
				class + "amiFamily": "AL2023", labels: "{team: b}",
				data: q(nodeConfig("    flags:\n    - --node-labels=team=b\n")),
				class + "blockDeviceMappings": `[{deviceName: /dev/sda1, rootVolume: true,
					ebs: {volumeSize: 50Gi, volumeType: gp3, encrypted: true}}]`,
				class + "metadataOptions": "{httpPutResponseHopLimit: 2}",
			},
			comments: []string{"Not carried over: eks.amazonaws.com/nodegroup=a"},
		},
		{
			name: "taints in a NodeConfig", fields: onOwnImage,
			template: userData(nodeConfig("    config:\n      registerWithTaints: [{key: c, effect: NoExecute}]\n")),
			want:     want{nodeSpec + "taints": "[{key: c, effect: NoExecute}]", data: "null"},
		},
		{
			name: "an image of Bottlerocket", fields: onOwnImage,
			template: userData(bottlerocket + "\"eks.amazonaws.com/nodegroup\" = \"a\"\nteam = \"b\"\n" +
				"[settings.kubernetes.node-taints]\nc = [\"d:NoSchedule\"]\n"),
			want: want{
				class + "amiFamily": "Bottlerocket", class + "kubelet": "{maxPods: 58}", labels: "{team: b}",
				nodeSpec + "taints": "[{key: c, value: d, effect: NoSchedule}]",
				data: q(strings.Replace(bottlerocket, "cluster-name = \"prod\"\n", "", 1) +
					"team = \"b\"\n"),
			},
			comments: []string{"Not carried over: eks.amazonaws.com/nodegroup=a"},
		},
		{
			name: "an image of Windows", fields: onOwnImage,
			template: userData("<powershell>Write-Host a</powershell>"),
			image: tag("name", "corp-2019-eks") + tag("platform", "windows") +
				tag("blockDeviceMapping", mapping("/dev/sda1", tag("volumeSize", "50"))),
			want: want{class + "amiFamily": "Windows2019", limits: paused},
		},
	})
}
