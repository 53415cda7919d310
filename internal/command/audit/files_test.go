package audit_test

import (
	"encoding/json"
	"fmt"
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
	document := testkit.PolicyOf(t, grantsOf(t, prod, "1.14"))
	encoded := url.PathEscape(document)
	for _, content := range []string{
		document, quoted(t, document), encoded + "\n",
		`{"PolicyVersion": {"Document": ` + document + `, "VersionId": "v1"}}`,
		`{"PolicyVersion": {"Document": "` + encoded + `"}}`,
		`{"Document": ` + document + `, "VersionId": "v1"}`,
		"\r\n\t" + document,
		`{"RoleName": "a", "PolicyName": "b", "PolicyDocument": ` + document + `}`,
		"RoleName: a\nPolicyDocument: " + document, // as with --output yaml
		"---\n{RoleName: a, PolicyDocument: " + document + ",}",
	} {
		assert.Equal(t, clean, mustAudit(t, prod, "1.14", content).Summary(), content)
	}
}

const yamlTemplate = `
Parameters: {ClusterName: {Type: String}}
Resources:
  Queue: {Type: "AWS::SQS::Queue", Properties: {QueueName: !Ref ClusterName}}
  Nodes:
    Type: AWS::IAM::Role
    Properties:
      RoleName: !Sub "KarpenterNodeRole-${ClusterName}"
      ManagedPolicyArns: [!Sub "arn:${AWS::Partition}:iam::aws:policy/AmazonEKS_CNI_Policy"]
      AssumeRolePolicyDocument:
        Statement: [{Effect: Allow, Action: "sts:AssumeRole", Principal: {Service: !Sub "ec2.${AWS::URLSuffix}"}}]
  Rights:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument: !Sub |
        %s`

const jsonTemplate = `{"Parameters": {"ClusterName": {}}, "Resources": {
	"Queue": {"Type": "AWS::SQS::Queue"},
	"Rights": {"Type": "AWS::IAM::ManagedPolicy", "Properties": {
		"PolicyDocument": {"Fn::Sub": [%s, {"Nodes.Arn": {"Fn::GetAtt": ["Role", "Arn"]}}]}}},
	"Role": {"Type": "AWS::IAM::Role", "Properties": {"Path": "/a/", "AssumeRolePolicyDocument": {
		"Statement": {"Effect": "Allow", "Action": "sts:AssumeRole",
			"Principal": {"Service": "ec2.amazonaws.com"}}}}}}}`

// The templates are written like upstream's: the template, not the config, names the node role and the queue.
func TestEachMinorsTemplateIsClean(t *testing.T) {
	for _, minor := range testkit.ReferenceMinors(t) {
		document := testkit.PolicyOf(t, testkit.ReferenceFacts(t, minor,
			"{partition}", "${AWS::Partition}", "{region}", "${AWS::Region}", "{account}", "${AWS::AccountId}",
			"{cluster}", "${ClusterName}", "{nodeRoleArn}", "${Nodes.Arn}", "{queueArn}", "${Queue.Arn}").Grants)
		asYAML, asJSON := fmt.Sprintf(yamlTemplate, document), fmt.Sprintf(jsonTemplate, quoted(t, document))
		target := targetOf(t, testkit.Partitions[1], minor, "", "")
		for _, content := range []string{asYAML, asJSON, `{"TemplateBody": ` + quoted(t, asYAML) + `}`} {
			report, err := auditFiles(target, content)
			require.NoError(t, err)
			require.Equal(t, clean, report.Summary(), content)
		}
		report, err := auditFiles(targetOf(t, prod, minor, "other", "prod"), asYAML)
		require.NoError(t, err)
		require.Len(t, report.Missing, 1, "a name in the config overrides the name in the template")
		assert.Equal(t, "iam:PassRole", report.Missing[0].Action)
		forLambda := strings.Replace(asYAML, "ec2.${AWS::URLSuffix}", "lambda.amazonaws.com", 1)
		report, err = auditFiles(targetOf(t, prod, minor, "", ""), forLambda)
		require.NoError(t, err)
		require.Len(t, report.Missing, 1, "only a role that EC2 can assume counts as the node role")
	}
}

func fileCases(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/files.txtar")
	require.NoError(t, err)
	return archive.Files
}

// The name of each case in files.txtar is a regular expression that the report or the error must match. It may end
// with "WITH ROLE" for --role, or "WITH NAME=VALUE" for --parameter. In the content, ALL is replaced by a statement
// that allows everything, and a line with only AND starts another file.
func TestFiles(t *testing.T) {
	const all = `{"Effect": "Allow", "Action": "*", "Resource": "*"}`
	expandAll := strings.NewReplacer(`"ALL"`, quoted(t, `{"Statement": `+all+`}`), "ALL", all)
	for _, file := range fileCases(t) {
		target := targetOf(t, prod, "1.14", "nodes", "events")
		want, flag, _ := strings.Cut(file.Name, " WITH ")
		if name, value, isParameter := strings.Cut(flag, "="); isParameter {
			target.Parameters = map[string]string{name: value}
		} else {
			target.Role = flag
		}
		content := expandAll.Replace(string(file.Data))
		if report, err := auditFiles(target, strings.Split(content, "\nAND\n")...); err != nil {
			assert.Regexp(t, "^file.*"+want, err.Error())
		} else {
			assert.Regexp(t, "(?s)"+want, report.Text())
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range fileCases(f) {
		f.Add(strings.ReplaceAll(string(file.Data), "ALL", `{"Effect":"Allow","Action":"ec2:R*","Resource":"*"}`))
	}
	target := targetOf(f, prod, "0.25", "", "")
	f.Fuzz(func(t *testing.T, content string) {
		if report, err := auditFiles(target, content); err == nil {
			assert.Contains(t, report.Text(), report.Summary())
		}
	})
}
