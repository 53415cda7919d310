package audit_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/genhcl/genhcl/internal/command/audit"
	"github.com/genhcl/genhcl/internal/testkit"
)

// Each case replaces the only grant that lets Karpenter 1.14 terminate its instances.
func TestVerdictForEachPolicyElement(t *testing.T) {
	const (
		instances = `"Resource": "arn:aws:ec2:eu-west-1:*:instance/*"`
		terminate = `"Action": "ec2:TerminateInstances", `
		allow     = `{"Effect": "Allow", ` + terminate + instances
		deny      = `{"Effect": "Allow", "Action": "*", "Resource": "*"}, {"Effect": "Deny", `
		pool      = `"aws:ResourceTag/karpenter.sh/nodepool"`
	)
	rest := testkit.PolicyOf(t, slices.DeleteFunc(grantsOf(t, prod, "1.14"), func(g testkit.Grant) bool {
		return g.Action == "ec2:TerminateInstances" && strings.HasSuffix(g.Resource, "instance/*")
	}))
	when := func(condition string) string { return allow + `, "Condition": ` + condition + `}` }
	denyWhen := func(condition string) string {
		return deny + terminate + `"Resource": "*", "Condition": ` + condition + `}`
	}
	for want, cases := range map[string][]string{
		"allowed": {
			allow + `}`,
			`{"Effect": "Allow", "Action": "EC2:terminateINSTANCES", "Resource": "*"}`,
			`{"Effect": "Allow", "Action": ["ec2:Term?nate*"], "Resource": "arn:*:ec2:*:*:*"}`,
			`{"Effect": "Allow", ` + terminate + `"Resource": "arn:aws:ec2:*"}`,
			`{"Effect": "Allow", "NotAction": ["iam:*", "ec2:Run*"], "Resource": "*"}`,
			`{"Effect": "Allow", ` + terminate + `"NotResource": "arn:aws:ec2:*:*:volume/*"}`,
			when(`{"StringLike": {"ec2:ResourceTag/karpenter.sh/nodepool": "*"}}`),
			when(`{"StringEqualsIgnoreCase": {"AWS:resourcetag/kubernetes.io/cluster/prod": "OWNED"}}`),
			when(`{"Null": {` + pool + `: false}}`),
			when(`{"StringEquals": {"aws:RequestedRegion": ["us-east-1", "eu-west-1"]}}`),
			when(`{"StringEquals": {`+pool+`: "a"}}`) + "," + when(`{"StringNotEquals": {`+pool+`: "a"}}`),
			deny + `"Action": "ec2:*", "Resource": "arn:aws:ec2:*:*:vpc/*"}`,
			deny + `"Action": "*", "Resource": "*", "Condition": {"Bool": {"aws:SecureTransport": false}}}`,
			denyWhen(`{"StringNotEquals": {"aws:RequestedRegion": "eu-west-1"}}`),
			denyWhen(`{"Null": {` + pool + `: "true"}}`),
		},
		"missing": {
			`{"Effect": "Allow", "Action": "ec2:TerminateInstance", "Resource": "*"}`,
			`{"Effect": "Allow", "NotAction": "ec2:Term*", "Resource": "*"}`,
			`{"Effect": "Allow", ` + terminate + `"NotResource": "arn:aws:ec2:*:*:instance/*"}`,
			`{"Effect": "Allow", ` + terminate + `"Resource": "arn:aws:ec2:us-east-1:*:instance/*"}`,
			`{"Effect": "Allow", ` + terminate + `"Resource": "arn:aws:ec2:eu-west-1:*:Instance/*"}`,
			`{"Effect": "Allow", ` + terminate + `"Resource": "arn:aws:ec2:eu-west-1:*:instance/i-1"}`,
			when(`{"StringEquals": {` + pool + `: "*"}}`),
			when(`{"StringEquals": {"aws:ResourceTag/kubernetes.io/cluster/staging": "owned"}}`),
			when(`{"StringLike": {"aws:ResourceTag/karpenter.sh/provisioner-name": "*"}}`),
			when(`{"StringEquals": {"aws:RequestedRegion": "us-east-1", "aws:SourceVpc": "vpc-1"}}`),
			deny + `"Action": "ec2:terminate*", "Resource": "*"}`,
			deny + `"NotAction": "s3:*", "NotResource": "arn:aws:s3:::*"}`,
			deny + terminate + instances + `, "Condition": {"StringLike": {` + pool + `: "*"}}}`,
		},
		"undecided": {
			when(`{"StringEquals": {"aws:SourceVpc": "vpc-1"}}`),
			when(`{"StringEquals": {"aws:ResourceTag/karpenter.sh/discovery": "prod"}}`),
			when(`{"DateLessThan": {"aws:CurrentTime": "2040-01-01T00:00:00Z"}}`),
			when(`{"StringEqualz": {` + pool + `: "*"}}`),
			when(`{"StringLike": {` + pool + `: "${aws:PrincipalTag/pool}"}}`),
			`{"Effect": "Allow", ` + terminate +
				`"Resource": "arn:aws:ec2:eu-west-1:${aws:PrincipalAccount}:instance/*"}`,
			deny + terminate + `"Resource": "arn:aws:ec2:*:*:instance/i-1"}`,
			denyWhen(`{"NotIpAddress": {"aws:SourceIp": "10.0.0.0/8"}}`),
			denyWhen(`{"StringEquals": {"aws:ResourceTag/protected": "true"}}`),
		},
	} {
		for _, statements := range cases {
			report := mustAudit(t, prod, "1.14", rest, `{"Statement": [`+statements+`]}`)
			got := "allowed"
			byVerdict := map[string][]audit.Finding{"missing": report.Missing, "undecided": report.Undecided}
			for verdict, findings := range byVerdict {
				if slices.ContainsFunc(findings, func(f audit.Finding) bool {
					return f.Action == "ec2:TerminateInstances" && strings.HasSuffix(f.Resource, "instance/*")
				}) {
					got = verdict
				}
			}
			assert.Equal(t, want, got, statements)
			assert.Equal(t, want == "allowed", report.Passed, statements)
		}
	}
}

func TestBroaderAndUnneededGrants(t *testing.T) {
	complete := testkit.PolicyOf(t, grantsOf(t, prod, "1.14"))
	const allow = `{"Effect": "Allow", `
	for _, c := range []struct {
		broader, unneeded int
		statements        string
	}{
		{1, 0, allow + `"Action": "*", "Resource": "*"}`},
		{1, 0, allow + `"NotAction": "iam:*", "Resource": "*"}`},
		{1, 1, allow + `"Action": ["ec2:Describe*", "s3:GetObject"], "Resource": "*"}`},
		{0, 1, allow + `"Action": "iam:PassRole", "Resource": "arn:aws:iam::111122223333:role/x"}`},
		{0, 0, allow + `"Action": "ec2:RunInstances", "Resource": "arn:aws:ec2:eu-west-1::image/ami-1"}`},
		{0, 0, allow + `"Action": "s3:Get*", "Resource": "*"}, {"Effect": "Deny", "Action": "s3:*", "Resource": "*"}`},
	} {
		report := mustAudit(t, prod, "1.14", complete, `{"Statement": [`+c.statements+`]}`)
		assert.Len(t, report.Broader, c.broader, c.statements)
		assert.Len(t, report.Unneeded, c.unneeded, c.statements)
		assert.True(t, report.Passed)
	}
}

func TestOnlyChinaNeedsBothNamesOfEC2(t *testing.T) {
	for _, cluster := range testkit.Partitions {
		complete := testkit.PolicyOf(t, grantsOf(t, cluster, "1.14"))
		narrowed := strings.Replace(complete, `,"ec2.amazonaws.com.cn"`, "", 1)
		report := mustAudit(t, cluster, "1.14", narrowed)
		assert.Equal(t, cluster.Partition != "aws-cn", report.Passed, cluster.Partition)
	}
}
