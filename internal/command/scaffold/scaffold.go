// Package scaffold writes new config files, with comments, for genhcl init and genhcl adopt.
//
// Start with [Blank] and [ForCluster], the two configs that init can write. Each returns a [Draft], which is a config
// that is built key by key. [Draft.Render] turns a draft into validated YAML, and [Save] writes the YAML to a new file.
package scaffold

import (
	"context"
	"slices"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/cloud"
)

// Blank returns a config with an example cluster in the given cloud. The region may be empty.
func Blank(in cloud.Cloud, region string) *Draft {
	starter := in.Starter(region)
	d := newStarter(starter)
	for _, setting := range starter.Settings {
		d.Set(setting.Key, setting.Value, setting.Comment)
		if setting.Key == "karpenter.version" { // not at the end, where starter.ToInstall may continue the last section
			d.UseHCL()
		}
	}
	return d
}

// Report is what the user should know about the config that [ForCluster] returns.
type Report struct {
	// Missing lists what the cluster does not have, and how the config deals with that.
	Missing []string
	// NodeNotes explains the choice of security groups and AMI, where it is not obvious.
	NodeNotes []string
	// GroupNotes names the node group that runs the controller, and the pools that need the user's attention.
	GroupNotes []string
}

// ForCluster reads a running EKS cluster, and returns a config that fits it. It changes nothing in AWS.
func ForCluster(ctx context.Context, client *account.Client, name string) (*Draft, Report, error) {
	c, err := readCluster(ctx, client, name)
	if err != nil {
		return nil, Report{}, err
	}
	d, report := c.draft(func(d *Draft) []string { return c.pinAMI(ctx, client, d) })
	return d, report, ctx.Err()
}

// draft returns the cluster's config. pinAMI adds the default class, and returns its notes.
func (c liveCluster) draft(pinAMI func(*Draft) []string) (*Draft, Report) {
	d := newStarter(cloud.AWS.Starter(""))
	c.setKeys(d)
	groups, groupNotes := c.securityGroups()
	d.Set("nodes.securityGroupIds", groups, "Copied from the cluster's running nodes.")
	report := Report{Missing: c.missing(), NodeNotes: slices.Concat(groupNotes, pinAMI(d))}
	report.GroupNotes = c.addGroups(d, groups)
	d.UseHCL()
	return d, report
}

// UseHCL sets terraform.format to hcl, which is easier to review than the default. Every new config has this key.
func (d *Draft) UseHCL() { d.Set("terraform.format", "hcl", "") }

// newStarter returns a draft that has no keys yet, only the comments at the top and the end of init's configs.
func newStarter(starter cloud.Starter) *Draft {
	return &Draft{
		Opening: "genhcl turns this file into Terraform. genhcl schema describes every key.",
		Closing: "To have the same apply install Karpenter and a first node pool, add these lines:\n" +
			starter.ToInstall,
	}
}
