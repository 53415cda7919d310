//go:build e2e

package test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// awsCLI writes a script named aws into dir, and returns dir. The script runs the real AWS CLI, except for eks
// get-token. For that command it prints the test API server's admin token, and saves the arguments in aws.args.
func awsCLI(t *testing.T, dir string) string {
	script := fmt.Sprintf(`#!/bin/sh
if [ "$1 $2" != "eks get-token" ]; then exec %q "$@"; fi
echo "$@" > "$0.args"
echo '{"kind": "ExecCredential", "apiVersion": "client.authentication.k8s.io/v1beta1", "status": {"token": %q}}'
`, tool(t, "aws"), adminToken)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "aws"), []byte(script), 0o755))
	return dir
}

// tokenRequest returns the arguments with which aws eks get-token was last run.
func (r *root) tokenRequest() string {
	return string(readFile(r.t, filepath.Join(r.env["HOME"], "aws.args")))
}

// firstAMIs is the date of the AMIs that a fake AWS starts with.
const firstAMIs = "20260714"

func (f *fakeAWS) publishAMIs(date string) { f.amiRelease.Store(&date) }

// These match the SSM parameters that Karpenter reads, and the parameters next to them that name the AMI release.
var (
	amazonLinuxPath  = regexp.MustCompile(`^/aws/service/eks/optimized-ami/(1\.\d+)/amazon-linux-(2|2-arm64|2023/(x86_64|arm64)/standard)/recommended/`)
	bottlerocketPath = regexp.MustCompile(`^/aws/service/bottlerocket/aws-k8s-1\.\d+/(x86_64|arm64)/latest/`)
	windowsPath      = regexp.MustCompile(`^/aws/service/ami-windows-latest/Windows_Server-20(19|22|25)-English-Core-EKS_Optimized-1\.\d+/`)
)

func amiID(parameter, date string) string {
	return fmt.Sprintf("ami-%.8x", sha256.Sum256([]byte(parameter+date)))
}

func (f *fakeAWS) getParameter(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Name string }
	assert.NoError(f.t, json.NewDecoder(r.Body).Decode(&asked))
	date, linux, last := *f.amiRelease.Load(), amazonLinuxPath.FindStringSubmatch(asked.Name), filepath.Base(asked.Name)
	var value string
	isBottlerocket := bottlerocketPath.MatchString(asked.Name)
	switch {
	case last == "image_id" && (linux != nil || isBottlerocket || windowsPath.MatchString(asked.Name)):
		value = amiID(asked.Name, date)
	case last == "release_version" && linux != nil:
		value = linux[1] + ".2-" + date
	case last == "image_version" && isBottlerocket:
		value = "1.55." + date + "-d93bb1b1"
	default:
		w.Header().Set("X-Amzn-Errortype", "ParameterNotFound")
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	assert.NoError(f.t,
		json.NewEncoder(w).Encode(object{"Parameter": object{"Name": asked.Name, "Type": "String", "Value": value}}))
}

// ec2 calls an EC2 action. The parameters are pairs of name and value.
func (f *fakeAWS) ec2(region, action string, parameters ...string) string {
	f.t.Helper()
	return f.query("ec2", region, "2016-11-15", action, parameters)
}

// tag adds tags to an EC2 resource. The tags are pairs of key and value.
func (f *fakeAWS) tag(region, id string, tags ...string) {
	for pair := range slices.Chunk(tags, 2) {
		f.ec2(region, "CreateTags", "ResourceId.1", id, "Tag.1.Key", pair[0], "Tag.1.Value", pair[1])
	}
}

// tagSubnet puts the discovery tag on one subnet, so that the default node class selects it.
func (f *fakeAWS) tagSubnet(region, cluster string) {
	f.tag(region, xmlValues("subnetId", f.ec2(region, "DescribeSubnets"))[0], "karpenter.sh/discovery", cluster)
}

func (f *fakeAWS) createGroup(region, name string) string {
	return xmlValues("groupId", f.ec2(region, "CreateSecurityGroup", "GroupName", name, "GroupDescription", name))[0]
}

// launch starts an instance in a cluster, and returns its ID. The extra tags are pairs of key and value.
func (f *fakeAWS) launch(region, cluster, group string, tags ...string) string {
	return f.launchInGroups(region, cluster, []string{group}, tags...)
}

func (f *fakeAWS) launchInGroups(region, cluster string, groups []string, tags ...string) string {
	parameters := []string{"ImageId", "ami-12c6146b", "MinCount", "1", "MaxCount", "1"}
	for i, group := range groups {
		parameters = append(parameters, fmt.Sprint("SecurityGroupId.", i+1), group)
	}
	id := xmlValues("instanceId", f.ec2(region, "RunInstances", parameters...))[0]
	f.tag(region, id, append(tags, "kubernetes.io/cluster/"+cluster, "owned")...)
	return id
}

func (f *fakeAWS) terminate(region, id string) {
	f.ec2(region, "TerminateInstances", "InstanceId.1", id)
}
