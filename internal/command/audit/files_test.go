package audit_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

func quoted(t *testing.T, text string) string {
	encoded, err := json.Marshal(text)
	require.NoError(t, err)
	return string(encoded)
}

func TestEveryFormOfAPolicy(t *testing.T) {
	document := testkit.PolicyOf(t, grantsOf(t, home, "1.14"))
	encoded := url.PathEscape(document)
	for _, content := range []string{
		document, quoted(t, document), encoded + "\n",
		`{"PolicyVersion": {"Document": ` + document + `, "VersionId": "v1"}}`,
		`{"PolicyVersion": {"Document": "` + encoded + `"}}`,
		`{"RoleName": "a", "PolicyName": "b", "PolicyDocument": ` + document + `}`,
		"RoleName: a\nPolicyDocument: " + document, // as with --output yaml
	} {
		assert.Equal(t, clean, hold(t, home, "1.14", content).Tally(), content)
	}
}

// Upstream writes its policies in these ways, and leaves the names to the template.
func TestEachMinorsTemplateIsClean(t *testing.T) {
	for _, minor := range testkit.ReferenceMinors(t) {
		document := testkit.PolicyOf(t, testkit.ReferenceFacts(t, minor,
			"{partition}", "${AWS::Partition}", "{region}", "${AWS::Region}", "{account}", "${AWS::AccountId}", "{cluster}", "${ClusterName}",
			"{nodeRoleArn}", "${Nodes.Arn}", "{queueArn}", "${Queue.Arn}").Grants)
		asYAML := `
Parameters: {ClusterName: {Type: String}}
Resources:
  Queue: {Type: "AWS::SQS::Queue", Properties: {QueueName: !Ref ClusterName}}
  Nodes:
    Type: AWS::IAM::Role
    Properties:
      RoleName: !Sub "KarpenterNodeRole-${ClusterName}"
      ManagedPolicyArns: [!Sub "arn:${AWS::Partition}:iam::aws:policy/AmazonEKS_CNI_Policy"]
      AssumeRolePolicyDocument: {Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: !Sub "ec2.${AWS::URLSuffix}"}}]}
  Rights:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument: !Sub |
        ` + document
		asJSON := `{"Parameters": {"ClusterName": {}}, "Resources": {"Queue": {"Type": "AWS::SQS::Queue"}, "Rights": {"Type": "AWS::IAM::ManagedPolicy",
			"Properties": {"PolicyDocument": {"Fn::Sub": [` + quoted(t, document) + `, {"Nodes.Arn": {"Fn::GetAtt": ["Role", "Arn"]}}]}}},
			"Role": {"Type": "AWS::IAM::Role", "Properties": {"Path": "/a/", "AssumeRolePolicyDocument": {"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}}}}}}`
		for _, content := range []string{asYAML, asJSON, `{"TemplateBody": ` + quoted(t, asYAML) + `}`} {
			report, err := run(targetOf(t, testkit.Partitions[1], minor, "", ""), content)
			require.NoError(t, err)
			require.Equal(t, clean, report.Tally(), content)
		}
		report, err := run(targetOf(t, home, minor, "other", "prod"), asYAML)
		require.NoError(t, err)
		require.Len(t, report.Missing, 1, "a name in the config counts")
		assert.Equal(t, "iam:PassRole", report.Missing[0].Action)
		report, err = run(targetOf(t, home, minor, "", ""), strings.Replace(asYAML, "ec2.${AWS::URLSuffix}", "lambda.amazonaws.com", 1))
		require.NoError(t, err)
		require.Len(t, report.Missing, 1, "only a role for instances stands in")
	}
}

func cases(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/files.txtar")
	require.NoError(t, err)
	return archive.Files
}

// A case's name is a pattern for its report or error. ALL stands for a statement that allows
// everything, and a line AND starts another file.
func TestFiles(t *testing.T) {
	const all = `{"Effect": "Allow", "Action": "*", "Resource": "*"}`
	for _, file := range cases(t) {
		target := targetOf(t, home, "1.14", "nodes", "events")
		want, flag, _ := strings.Cut(file.Name, " WITH ")
		if name, value, isParameter := strings.Cut(flag, "="); isParameter {
			target.Parameters = map[string]string{name: value}
		} else {
			target.Role = flag
		}
		content := strings.NewReplacer(`"ALL"`, quoted(t, `{"Statement": `+all+`}`), "ALL", all).Replace(string(file.Data))
		if report, err := run(target, strings.Split(content, "\nAND\n")...); err != nil {
			assert.Regexp(t, "^file.*"+want, err.Error())
		} else {
			assert.Regexp(t, "(?s)"+want, report.Text())
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range cases(f) {
		f.Add(strings.ReplaceAll(string(file.Data), "ALL", `{"Effect":"Allow","Action":"ec2:R*","Resource":"*"}`))
	}
	target := targetOf(f, home, "0.25", "", "")
	f.Fuzz(func(t *testing.T, content string) {
		if report, err := run(target, content); err == nil {
			assert.Contains(t, report.Text(), report.Tally())
		}
	})
}
