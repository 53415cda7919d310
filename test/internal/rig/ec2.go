//go:build e2e

package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// awsCLI writes a script named aws into dir, and returns dir. The script runs the real AWS CLI, except for eks
// get-token. For that command it prints the test API server's admin token, and saves the arguments in aws.args.
func awsCLI(t *testing.T, dir string) string {
	script := fmt.Sprintf(`#!/bin/sh
case "$*" in *"eks get-token"*) ;; *) exec %q "$@" ;; esac
echo "$@" > "$0.args"
echo '{"kind": "ExecCredential", "apiVersion": "client.authentication.k8s.io/v1beta1", "status": {"token": %q}}'
`, Tool(t, "aws"), AdminToken)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "aws"), []byte(script), 0o755))
	return dir
}

// TokenRequest returns the arguments with which aws eks get-token was last run.
func (r *Root) TokenRequest() string {
	return string(ReadFile(r.T, filepath.Join(r.Env["HOME"], "aws.args")))
}

// EC2 calls an EC2 action. The parameters are pairs of name and value.
func (f *AWS) EC2(region, action string, parameters ...string) string {
	f.T.Helper()
	return f.query("ec2", region, "2016-11-15", action, parameters)
}

// Tag adds tags to an EC2 resource. The tags are pairs of key and value.
func (f *AWS) Tag(region, id string, tags ...string) {
	for pair := range slices.Chunk(tags, 2) {
		f.EC2(region, "CreateTags", "ResourceId.1", id, "Tag.1.Key", pair[0], "Tag.1.Value", pair[1])
	}
}

// TagSubnet puts the discovery tag on one subnet, so that the default node class selects it.
func (f *AWS) TagSubnet(region, cluster string) {
	f.Tag(region, XMLValues("subnetId", f.EC2(region, "DescribeSubnets"))[0], "karpenter.sh/discovery", cluster)
}

// CreateGroup creates a security group, and returns its ID.
func (f *AWS) CreateGroup(region, name string) string {
	return XMLValues("groupId", f.EC2(region, "CreateSecurityGroup", "GroupName", name, "GroupDescription", name))[0]
}

// Launch starts an instance in a cluster, and returns its ID. The extra tags are pairs of key and value.
func (f *AWS) Launch(region, cluster, group string, tags ...string) string {
	return f.LaunchInGroups(region, cluster, []string{group}, tags...)
}

// LaunchInGroups is like [AWS.Launch], with several security groups.
func (f *AWS) LaunchInGroups(region, cluster string, groups []string, tags ...string) string {
	parameters := []string{"ImageId", "ami-12c6146b", "MinCount", "1", "MaxCount", "1"}
	for i, group := range groups {
		parameters = append(parameters, fmt.Sprint("SecurityGroupId.", i+1), group)
	}
	id := XMLValues("instanceId", f.EC2(region, "RunInstances", parameters...))[0]
	f.Tag(region, id, append(tags, "kubernetes.io/cluster/"+cluster, "owned")...)
	return id
}

// Terminate terminates an instance.
func (f *AWS) Terminate(region, id string) {
	f.EC2(region, "TerminateInstances", "InstanceId.1", id)
}
