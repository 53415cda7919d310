package nodegroup

import (
	"cmp"

	"github.com/genhcl/genhcl/internal/aws/account"
)

// The fields whose value is the one that Karpenter's nodes get anyway.
var (
	groupDefaults = map[string]string{
		"updateConfig.updateStrategy": "DEFAULT", "nodeRepairConfig.enabled": "false",
		"warmPoolConfig.enabled": "false",
	}
	templateDefaults = map[string]string{
		"disableApiStop": "false", "disableApiTermination": "false", "hibernationOptions.configured": "false",
		"metadataOptions.instanceMetadataTags": "disabled", "privateDnsNameOptions.hostnameType": "ip-name",
	}
)

const noSSH = "Karpenter's nodes have no SSH key; use Session Manager."

// advice says what to do about some leftovers. A field needs no line here to get its comment.
var advice = map[string]string{
	"remoteAccess": noSSH, "keyName": noSSH,
	"nodeRepairConfig":      "install.featureGates.nodeRepair turns repair on for all pools.",
	"updateConfig":          "Karpenter launches a node before it drains the node that it replaces.",
	"blockDeviceMappingSet": "For pods to use the instance store, set instanceStorePolicy: RAID0.",
	"networkInterfaceSet":   "Karpenter adds EFA interfaces for a pod that requests them; see also networkInterfaces.",
	"tagSpecificationSet":   "Karpenter gives volumes and network interfaces the tags of the instance.",

	"capacityReservationSpecification": "Select reservations with capacityReservationSelectorTerms.",
}

func takeDefaults(fields *account.Field, defaults map[string]string) {
	for path, value := range defaults {
		if fields.Get(path) == value {
			fields.Take(path)
		}
	}
}

// noteLeftovers writes a comment for each field of the group and its template that the conversion has not taken.
func (c *conversion) noteLeftovers() {
	takeDefaults(c.Settings, groupDefaults)
	takeDefaults(c.Template, templateDefaults)
	places := map[string]*entry{
		"remoteAccess": c.class, "updateConfig": c.pool.at("disruption"),
		"blockDeviceMappingSet": c.class.at("blockDeviceMappings"), "metadataOptions": c.class.at("metadataOptions"),
		"tagSpecificationSet": c.class.at("tags"),
	}
	note := func(fields *account.Field, otherwise *entry) {
		for _, field := range fields.Items("") {
			cmp.Or(places[field.Name()], otherwise).omit(advice[field.Name()], fromField(field))
		}
	}
	note(c.Settings, c.pool)
	note(c.Template, c.class)
}
