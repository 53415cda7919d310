package facts

import (
	"cmp"

	"github.com/genhcl/genhcl/tf"
)

// Location is the part of a cluster's ARN that is known from the config. A field is empty if its value in the config is
// missing, invalid or a Terraform expression. Other ARNs are validated against the fields that are known.
type Location ARN

// LocationOf returns a cluster's Location from the config fields that can contain its partition, region or account.
func LocationOf(clusterARN, providerARN, issuer, region tf.String) Location {
	arn := LiteralARN(clusterARN)
	account := cmp.Or(arn.Account, LiteralARN(providerARN).Account, LiteralARN(issuer).Account)
	location := Location{Account: account, Resource: arn.Resource}
	name, _ := region.Literal()
	name = cmp.Or(arn.Region, name)
	if partition, ok := PartitionOf(name); ok {
		location.Partition, location.Region = partition.Name, name
	}
	return location
}

// LiteralARN parses value as an ARN. It returns the zero ARN if value is an expression, or text that is not an ARN.
func LiteralARN(value tf.String) ARN {
	text, _ := value.Literal()
	arn, _ := ParseARN(text)
	return arn
}

// Check returns an error if value is a literal ARN whose partition, region or account differs from the cluster's. It
// compares only the fields that are known. A KMS key may be in any account.
func (l Location) Check(value tf.String) error {
	if _, literal := value.Literal(); !literal {
		return nil
	}
	arn := LiteralARN(value)
	if arn.Service == "kms" {
		arn.Account = ""
	}
	return cmp.Or(
		CheckPartition(value, l.Partition),
		Mismatch("region", arn.Region, l.Region),
		Mismatch("account", arn.Account, l.Account),
	)
}
