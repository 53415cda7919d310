package audit

import "fmt"

// adviseConfig says how to add what the config's own role lacks. Terraform would undo an edit by hand, or never remove
// it. The config does not manage the trust policy of a role that it gives by ARN.
func (r *Report) adviseConfig(target Target) {
	r.applyFixes = r.Fix != nil
	r.applyFixesTrust = r.TrustFix != nil && target.config.Controller.Role.ARN.IsZero()
	if !r.applyFixes && !r.applyFixesTrust {
		return
	}
	steps := "run genhcl generate, and apply."
	if from := target.upgradeFrom; from != "" {
		steps = fmt.Sprintf("set karpenter.version: %s and karpenter.upgradeFrom: %s, %s "+
			"First read genhcl diff %[2]s %[1]s.", r.Karpenter, from, steps)
	}
	r.addNote("The config manages this role's permissions, so do not add any by hand. Instead, " + steps)
}
