//go:build e2e

package test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/internal/rig"
)

const (
	groupScript = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"B\"\n\n--B\n" +
		"Content-Type: text/x-shellscript\n\n#!/bin/bash\necho \"${HOME} %{a}\" \n--B--\n"
	groupKey = "arn:aws:kms:eu-west-1:" + rig.Account + ":key/1234abcd-12ab-34cd-56ef-1234567890ab"
)

// addNodeGroups creates a cluster with a node group of each common kind, and returns the security group of web.
func addNodeGroups(cloud *rig.AWS) (securityGroup string) {
	const cluster, disk, tags = "groups", "BlockDeviceMapping.1.", "TagSpecification.1."
	cloud.CreateCluster(prod.Region, cluster)
	securityGroup = cloud.CreateGroup(prod.Region, "web")
	ssh := cloud.CreateGroup(prod.Region, "eksctl-groups-nodegroup-web-remoteAccess")
	cloud.AddLaunchTemplate(prod.Region, "CreateLaunchTemplate", "web", "KeyName", "first")
	cloud.AddLaunchTemplate(prod.Region, "CreateLaunchTemplateVersion", "web",
		"UserData", strings.ReplaceAll(groupScript, "\n", "\r\n"),
		"SecurityGroupId.1", securityGroup, "SecurityGroupId.2", ssh,
		disk+"DeviceName", "/dev/xvda", disk+"Ebs.VolumeSize", "80", disk+"Ebs.VolumeType", "gp3",
		disk+"Ebs.Encrypted", "true", disk+"Ebs.KmsKeyId", groupKey,
		"MetadataOptions.HttpTokens", "required", "MetadataOptions.HttpPutResponseHopLimit", "2",
		tags+"ResourceType", "instance", tags+"Tag.1.Key", "team", tags+"Tag.1.Value", "web",
		"Monitoring.Enabled", "true", "CreditSpecification.CpuCredits", "unlimited")
	cloud.AddLaunchTemplate(prod.Region, "CreateLaunchTemplateVersion", "web", "KeyName", "third")
	image := rig.XMLValues("imageId", cloud.EC2(prod.Region, "DescribeImages", "Filter.1.Name", "name",
		"Filter.1.Value.1", "amzn2-*"))[0]
	cloud.AddLaunchTemplate(prod.Region, "CreateLaunchTemplate", "own", "ImageId", image,
		"UserData", "#!/bin/bash\n/etc/eks/bootstrap.sh groups --kubelet-extra-args '--node-labels=image=own'\n",
		"NetworkInterface.1.DeviceIndex", "0", "NetworkInterface.1.SecurityGroupId.1", securityGroup,
		"NetworkInterface.1.AssociatePublicIpAddress", "false")

	const al2023 = "amiType: AL2023_x86_64_STANDARD, releaseVersion: 1.34.2-" + rig.FirstAMIs
	for name, fields := range map[string]string{
		"system": al2023 + ", taints: [{key: CriticalAddonsOnly, effect: NO_SCHEDULE}], " +
			"updateConfig: {maxUnavailable: 1}",
		"Spot_1": al2023 + ", capacityType: SPOT, instanceTypes: [m5.large, c5.2xlarge], labels: {team: batch}",
		"web":    al2023 + `, launchTemplate: {name: web, version: "2"}`,
		"own":    `amiType: CUSTOM, releaseVersion: ` + image + `, launchTemplate: {name: own, version: "1"}`,
		"fips": "amiType: BOTTLEROCKET_ARM_64_FIPS, releaseVersion: 1.46.0-431fe75a, " +
			"instanceTypes: [m7g.large], diskSize: 99",
		"win": "amiType: WINDOWS_FULL_2022_x86_64, releaseVersion: 1.34-2026.07.14, diskSize: 50",
	} {
		cloud.CreateNodeGroup(prod.Region, cluster, `{nodegroupName: %s, nodeRole: %q, subnets: [subnet-0a, subnet-0b],
			version: "1.34", scalingConfig: {minSize: 0, maxSize: 4, desiredSize: 2}, %s}`, name, rolePrefix+"nodes",
			fields)
	}
	return securityGroup
}

func TestInitWritesPoolsForNodeGroupsThatTheCRDsAccept(t *testing.T) {
	t.Parallel()
	cloud, server := rig.NewAWS(t), rig.NewAPIServer(t)
	term, securityGroup := rig.NewTerminal(t, cloud), addNodeGroups(cloud)
	printed := term.Run(0, initCommand("groups"))
	assert.Contains(t, printed, "The node group system will run the controller")
	assert.NotContains(t, printed, "warning")
	assert.NotContains(t, printed, "launches nothing")
	config := term.Config()
	assert.Contains(t, config, "Not carried over: creditSpecification: {cpuCredits: unlimited}")
	assert.NotContains(t, config, "keyName", "only other versions of the template have a key")

	minors := testkit.MinorsWithCharts(t)
	installCRDs(server, minors[len(minors)-1])
	objects, message := manifests(t, config)
	// Each group has a pool. There is one class for system and Spot_1, and one for each other group.
	require.Len(t, objects, 6+5, message)
	for _, o := range objects {
		assert.Empty(t, rejection(server, o))
	}
	assert.Contains(t, term.Run(0, "(cat genhcl.yaml; echo 'install: {}') | genhcl generate --config - --out root && "+
		"cat root/karpenter-values/class-web.yaml"), `echo "${HOME} %{a}"`)
	byID := []any{object{"id": securityGroup}}
	assertConfig(term, object{
		"nodePools.spot-1.limits.cpu": 32.0, "nodePools.spot-1.template.spec.nodeClassRef.name": "system",
		"nodePools.own.template.metadata.labels": object{"image": "own"},
		"nodes.ebsKmsKeyArns":                    []any{groupKey},
		"nodes.roles": object{"nodes": object{
			"arn":    rolePrefix + "nodes",
			"access": "none",
		}},
		"nodeClasses.web": object{
			"nodeRole": "nodes", "amiSelectorTerms": []any{object{"alias": "al2023@v" + rig.FirstAMIs}},
			"securityGroupSelectorTerms": byID, "userData": groupScript, "tags": object{"team": "web"},
			"metadataOptions":    object{"httpTokens": "required", "httpPutResponseHopLimit": 2.0},
			"detailedMonitoring": true,
			"blockDeviceMappings": []any{object{"deviceName": "/dev/xvda", "ebs": object{
				"volumeSize": "80Gi", "volumeType": "gp3", "encrypted": true, "kmsKeyID": groupKey,
			}}},
		},
		"nodeClasses.own.securityGroupSelectorTerms": byID, "nodeClasses.own.associatePublicIPAddress": false,
	})

	// init goes on without the permissions for templates and images, and says what it lacks.
	for call, limit := range map[string]float64{"ec2:DescribeLaunchTemplateVersions": 0, "ec2:DescribeImages": 8} {
		stubCall(term.Reads, call, http.StatusForbidden, ec2Error("UnauthorizedOperation", "No."))
		term.Run(0, initCommand("groups"))
		assert.Contains(t, term.Config(), call+":")
		assertConfig(term, object{"nodePools.own.limits.cpu": limit, "nodePools.system.limits.cpu": 8.0})
	}
	for _, call := range []string{"ec2:DescribeSecurityGroups", "ec2:DescribeSubnets"} {
		stubCall(term.Reads, call, http.StatusForbidden, ec2Error("UnauthorizedOperation", "No."))
		assert.Contains(t, term.Run(0, initCommand("groups")), call)
		assertConfig(term, object{"nodePools.web.limits.cpu": 8.0})
	}
}
