package adopt

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/state"
)

// staleStateStep lists the imported resources that the given state lacks, and so get no command to remove them from
// it. It returns "" if the state has all of them. A state with none of them is left to [Adoption.terraformStep].
func (a *Adoption) staleStateStep() string {
	if a.state == nil || !slices.ContainsFunc(a.state.Resources, a.isAdopted) {
		return ""
	}
	var missing []string
	for address, id := range a.imports {
		kind, _, _ := strings.Cut(address, ".")
		if !slices.ContainsFunc(a.state.Resources, func(r state.Resource) bool { return a.manages(r, kind, id) }) {
			missing = append(missing, kind+" "+id)
		}
	}
	slices.Sort(missing)
	return section("The --state file lacks these imported resources, so no step below removes them from the old\n"+
		"Terraform, which could then destroy them. If the file is out of date, pull the state again,\n"+
		"and run adopt with it and --config -. Otherwise, check that nothing else manages them:", missing)
}

// manages reports whether a resource of the old state is the one that the config imports with this type and ID.
func (a *Adoption) manages(r state.Resource, kind, id string) bool {
	switch {
	case r.Type == "aws_iam_policy_attachment" && kind == "aws_iam_role_policy_attachment":
		return slices.Contains(attachmentIDs(r), id)
	case r.Type != kind:
		return false
	case kind == "aws_sqs_queue" || kind == "aws_sqs_queue_policy": // there is only one queue
		return a.isAdopted(r)
	case importIDFormats[kind] != "":
		return os.Expand(importIDFormats[kind], r.Text) == id
	}
	return r.Text("name") == id
}

// attachmentIDs returns an import ID for each role of an aws_iam_policy_attachment.
func attachmentIDs(r state.Resource) (ids []string) {
	roles, _ := r.Values["roles"].([]any)
	for _, role := range roles {
		ids = append(ids, fmt.Sprint(role, "/", r.Text("policy_arn")))
	}
	return ids
}
