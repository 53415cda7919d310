package rules

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
)

func clusterARN(text string) error { return regionalARN(text, "eks", "cluster/", clusterName) }

func queueARN(text string) error { return regionalARN(text, "sqs", "", queueName) }

// regionalARN validates an ARN that has a region and ends in prefix followed by a name, such as cluster/NAME. The
// region must be in the ARN's partition.
func regionalARN(text, service, prefix string, name check.Form) error {
	arn, ok := facts.ParseARN(text)
	rest, hasPrefix := strings.CutPrefix(arn.Resource, prefix)
	if !ok || arn.Service != service || !hasPrefix {
		return fmt.Errorf("%q is not of the form arn:PARTITION:%s:REGION:ACCOUNT:%sNAME, with an account of 12 digits",
			text, service, prefix)
	}
	partition, ok := facts.PartitionOf(arn.Region)
	if !ok {
		return region(arn.Region)
	}
	if partition.Name != arn.Partition {
		return fmt.Errorf("%s is in the partition %s, but the ARN says %s", arn.Region, partition.Name, arn.Partition)
	}
	if err := name.Validate(rest); err != nil {
		return fmt.Errorf("the name in the ARN: %w", err)
	}
	return nil
}

// arnForm returns a Form for the ARNs that match pattern. template shows the user a valid ARN in the error message.
func arnForm(pattern, template string) check.Form {
	return check.Matching(pattern, "is not of the form "+template)
}

var (
	roleARN = arnForm(`^arn:[a-z-]+:iam::\d{12}:role/([!-#%-)+->@-~]+/)?[\w+=,.@-]{1,64}$`,
		"arn:PARTITION:iam::ACCOUNT:role/NAME")
	rolePatternARN = arnForm(`^arn:[a-z-]+:iam::\d{12}:role/[!-#%-~]{1,576}$`,
		"arn:PARTITION:iam::ACCOUNT:role/NAME, where NAME may contain *")
	policyARN = arnForm(`^arn:[a-z-]+:iam::(\d{12}|aws):policy/([\w+=,.@-]+/)*[\w+=,.@-]{1,128}$`,
		"arn:PARTITION:iam::ACCOUNT:policy/NAME, where ACCOUNT is aws for an AWS managed policy")
	parameterARN = arnForm(`^arn:[a-z-]+:ssm:[a-z0-9*-]+:(\d{12}|\*)?:parameter/[\w./*-]+$`,
		"arn:PARTITION:ssm:REGION:ACCOUNT:parameter/NAME, where NAME may contain *")
	keyARN = arnForm(`^arn:[a-z-]+:kms:[a-z0-9-]+:\d{12}:key/[\w-]+$`,
		"arn:PARTITION:kms:REGION:ACCOUNT:key/ID; a policy cannot name a key by its alias or bare ID")
)

// RoleARN validates the ARN of an IAM role.
func RoleARN(text string) error { return roleARN.Validate(text) }

func queueKeyARN(text string) error {
	if strings.HasSuffix(text, "alias/aws/sqs") {
		return errors.New("EventBridge cannot use the key alias/aws/sqs, so no event would arrive; " +
			"use the ARN of your own KMS key, or remove this setting so that SQS encrypts the queue itself")
	}
	return keyARN.Validate(text)
}

func oidcProviderARN(text string) error {
	arn, ok := facts.ParseARN(text)
	rest, hasPrefix := strings.CutPrefix(arn.Resource, "oidc-provider/")
	if !ok || arn.Service != "iam" || arn.Region != "" || !hasPrefix || !isIssuer(rest) {
		return fmt.Errorf("%q is not of the form arn:PARTITION:iam::ACCOUNT:oidc-provider/HOST/id/ID; "+
			"an issuer's URL goes in cluster.oidcIssuer", text)
	}
	return check.Length("https://"+rest, "IAM", facts.MaxIssuer)
}

var anyIssuer = regexp.MustCompile(`^[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+(?:/[A-Za-z0-9._~-]+)+$`)

// isIssuer reports whether the text is the host and path of an OIDC issuer. It accepts any host, because the host
// differs between partitions and on dual-stack clusters. An issuer on a usual EKS host must also have the path /id/ID.
func isIssuer(hostAndPath string) bool {
	bare := strings.TrimSuffix(hostAndPath, "/")
	segments := strings.Split(bare, "/")
	hasEKSPath := len(segments) == 3 && segments[1] == "id"
	return anyIssuer.MatchString(bare) && (hasEKSPath || facts.IssuerRegion(bare) == "")
}

func issuer(text string) error {
	if strings.HasPrefix(text, "arn:") {
		return oidcProviderARN(text)
	}
	hostAndPath := strings.TrimPrefix(text, "https://")
	if !isIssuer(hostAndPath) {
		return fmt.Errorf("%q is not an issuer such as https://oidc.eks.eu-west-1.amazonaws.com/id/0123ABCD", text)
	}
	return check.Length("https://"+hostAndPath, "IAM", facts.MaxIssuer)
}
