package alibaba

import (
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/warning"
)

func (c Config) validate() check.Problems {
	problems := check.Struct(c)
	problems.Nest("terraform.provider", c.Provider.validate())
	if key := c.Controller.AccessKey; key == nil {
		missing := map[string]bool{
			"cluster.oidcProviderArn": c.Cluster.OIDCProviderARN.IsZero(),
			"cluster.oidcIssuer":      c.Cluster.OIDCIssuer.IsZero(),
		}
		problems.Refuse(missing,
			"is required for the role's trust policy; turn on RRSA in the cluster and copy the value from ACK, "+
				"or set controller.accessKey")
	} else {
		problems.Refuse(map[string]bool{"controller.role": !c.Controller.Role.Name.IsZero()},
			"is not created when controller.accessKey is set; remove one of the two")
		if filled := key.withDefaults(); filled.IDKeyName == filled.SecretKeyName {
			problems.Addf("controller.accessKey.secretKeyName",
				"is the same as idKeyName; the ID and the secret need different keys in the Secret")
		}
	}
	return problems
}

func (c Config) warnings() (warnings check.Problems) {
	id, known := c.Cluster.ID.Literal()
	arn, literal := c.Cluster.OIDCProviderARN.Literal()
	if known && literal && !strings.HasSuffix(arn, "/ack-rrsa-"+id) {
		warnings.Warnf(warning.ForeignIssuer, "cluster.oidcProviderArn",
			"does not end in ack-rrsa-%s, so it is not the provider that ACK registered, "+
				"and the controller would get no credentials; copy the ARN from ACK", id)
	}
	if issuer, literal := c.Cluster.OIDCIssuer.Literal(); known && literal && !strings.HasSuffix(issuer, id) {
		warnings.Warnf(warning.ForeignIssuer, "cluster.oidcIssuer",
			"does not end in the cluster's ID; RAM compares the URL exactly, so copy the URL from ACK")
	}
	if groups, _ := c.Nodes.SecurityGroupIDs.Items(); len(groups) > 1 {
		warnings.Warnf(warning.OnlyFirstUsed, "nodes.securityGroupIds", firstGroupOnly)
	}
	warnings.Nest("name", check.DataSourceWarning(c.Name))
	warnings.Nest("cluster.id", check.DataSourceWarning(c.Cluster.ID))
	warnings.Nest("cluster.region", check.DataSourceWarning(c.Cluster.Region))
	warnings.Nest("controller.role.name", check.DataSourceWarning(c.Controller.Role.Name))
	if key := c.Controller.AccessKey; key != nil {
		warnings.Nest("controller.accessKey.user", check.DataSourceWarning(key.User))
	}
	return warnings
}
