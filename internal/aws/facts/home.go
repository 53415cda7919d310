package facts

import (
	"cmp"

	"github.com/genhcl/genhcl/tf"
)

// Home is as much of a cluster's ARN as the sound literal fields of its config give,
// so that other fields can be judged even while one of these is wrong.
type Home ARN

// HomeOf takes the fields that tell where a cluster is.
func HomeOf(clusterARN, providerARN, issuer, region tf.String) Home {
	arn := LiteralARN(clusterARN)
	home := Home{Account: cmp.Or(arn.Account, LiteralARN(providerARN).Account, LiteralARN(issuer).Account), Resource: arn.Resource}
	name, _ := region.Literal()
	name = cmp.Or(arn.Region, name)
	if partition, ok := PartitionOf(name); ok {
		home.Partition, home.Region = partition.Name, name
	}
	return home
}

// LiteralARN returns the zero ARN for an expression, and for text that is none.
func LiteralARN(value tf.String) ARN {
	text, _ := value.Literal()
	arn, _ := ParseARN(text)
	return arn
}

// Check reports a literal ARN that is not in the cluster's partition, region and
// account, as far as those are known without a lookup. A KMS key may be in any account.
func (h Home) Check(value tf.String) error {
	if _, literal := value.Literal(); !literal {
		return nil
	}
	arn := LiteralARN(value)
	if arn.Service == "kms" {
		arn.Account = ""
	}
	return cmp.Or(CheckPartition(value, h.Partition), Mismatch("region", arn.Region, h.Region), Mismatch("account", arn.Account, h.Account))
}
