package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/internal/aws/account"
	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
)

// This file checks the AMIs that each class selects.

const (
	newAMIFix = "A new AMI replaces the class's nodes; " +
		"docs/how-to/configure-node-pools.md#the-ami says how to choose one."
	// maxAMIDays is the age at which an AMI is a finding. AWS publishes security fixes several times a month.
	maxAMIDays = 180
)

// alias returns the family and the version of AWS's AMIs that a class follows, or "" if it selects its own AMIs.
func (e *exam) alias(c class) (family, version string) {
	switch terms := c.AMISelectorTerms; {
	case c.known("amiSelector") != nil:
		// Terraform will pin the class to the newest AMI, unless the cluster, which cannot be read, may have one.
		isPinned := c.liveErr != nil && (e.ownership(ofPools) == chart.TakeOver || e.beforeFirstApply() != nil)
		if spec := e.config.NodeClasses[c.name]; spec.AMISelectorTerms == nil && !isPinned {
			return strings.ToLower(cmp.Or(spec.AMIFamily, awsclass.DefaultFamily(e.parts.Scope.Release))), "latest"
		}
	case len(terms) == 0: // before Karpenter 1.0
		return cmp.Or(c.family(), "al2"), "latest"
	case terms[0].Alias != "":
		family, version, _ = strings.Cut(terms[0].Alias, "@")
	}
	return family, version
}

// imageOfAlias returns the ID of the first AMI that AWS publishes for an alias and the cluster's Kubernetes version.
func (e *exam) imageOfAlias(c class, family, version string) (id string, _ error) {
	cluster, err := e.cluster()
	if err != nil {
		return "", err
	}
	for _, parameter := range awsclass.ImageParameters(family, version, cluster.Kubernetes) {
		if id, err := e.parameter(parameter); !isNotFound(err) {
			return id, err
		}
	}
	return "", failf("Choose a release that exists for this Kubernetes version. "+newAMIFix,
		"The class %s selects the AMI %s@%s, which AWS does not publish for Kubernetes %s. No node can launch.",
		c, family, version, cluster.Kubernetes)
}

// olderImageOfAlias returns the AMI from [exam.imageOfAlias], or nil if that is AWS's newest. AWS keeps the parameter
// of an AMI that it has withdrawn.
func (e *exam) olderImageOfAlias(c class, family, version string) ([]account.Image, error) {
	id, err := e.imageOfAlias(c, family, version)
	if err != nil {
		return nil, err
	}
	newest, err := e.imageOfAlias(c, family, "latest")
	if id == newest || (err != nil && !isFinding(err)) {
		return nil, err
	}
	images, err := e.images(c, []term{{ID: id}})
	if isFinding(err) {
		err = failf("Choose a newer release in the alias. "+newAMIFix,
			"The class %s has the alias %s@%s, whose AMI %s is missing: it does not exist in %s, "+
				"or the account may not use it.", c, family, version, id, e.region)
	}
	return images, err
}

func (e *exam) parameter(name string) (string, error) {
	return fromAWS(e, "parameter", (*account.Client).Parameter, name)
}

func imageID(image account.Image) string { return image.ID }

// images returns the AMIs from which Karpenter launches the nodes of a class: for each architecture, the newest that
// the terms match. A deprecated one counts only if there is no other.
func (e *exam) images(c class, terms []term) ([]account.Image, error) {
	all, gone, err := selected(terms, imageID, func(t term) (_ []account.Image, err error) {
		if t.SSMParameter != "" {
			if t.ID, err = e.parameter(t.SSMParameter); err != nil {
				if isNotFound(err) {
					err = nil
				}
				return nil, err
			}
		}
		var owners []string
		if t.Owner != "" {
			owners = []string{t.Owner}
		} else if t.Name != "" {
			owners = []string{"self", "amazon"} // as Karpenter does, so that a stranger's AMI cannot match
		}
		filters := t.filters("image-id", "name")
		return read(e, e.aws, fmt.Sprintf("images %q %q", filters, owners),
			func(ctx context.Context, c *account.Client) ([]account.Image, error) {
				return c.Images(ctx, filters, owners...)
			})
	})
	const fix = "Correct the amiSelectorTerms of the class. " + newAMIFix
	switch {
	case err != nil:
		return nil, err
	case gone != nil:
		return nil,
			failf(fix, "The class %s selects AMIs that do not exist in %s, or that the account may not use: %s.",
				c, e.region, strings.Join(gone, ", "))
	case all == nil:
		return nil, failf(fix, "The class %s selects no AMI with %s. No node can launch.", c, describe(terms))
	}
	deprecatedLast := func(image account.Image) int {
		if e.isDeprecated(image) {
			return 1
		}
		return 0
	}
	slices.SortFunc(all, func(a, b account.Image) int {
		return cmp.Or(strings.Compare(a.Architecture, b.Architecture), deprecatedLast(a)-deprecatedLast(b),
			strings.Compare(b.Created, a.Created))
	})
	return slices.CompactFunc(all, func(a, b account.Image) bool { return a.Architecture == b.Architecture }), nil
}

func (e *exam) isDeprecated(image account.Image) bool {
	since, err := time.Parse(time.RFC3339, image.Deprecated)
	return err == nil && since.Before(e.now)
}

func (e *exam) checkAMI(c class) (string, error) {
	if c.LaunchTemplate != "" {
		return "", errLeftOut
	}
	if family, version := e.alias(c); family != "" {
		if _, err := e.olderImageOfAlias(c, family, version); isFinding(err) { // ami-age reports any other error
			return "", err
		}
		id, err := e.imageOfAlias(c, family, version)
		return fmt.Sprintf("The class %s selects %s@%s, which includes %s.", c, family, version, id), err
	}
	if err := c.known("amiSelector"); err != nil {
		return "", err
	}
	images, err := e.images(c, c.AMISelectorTerms)
	if err != nil {
		return "", err
	}
	for _, p := range e.poolsOf(c) {
		suits := func(image account.Image) bool {
			return p.allows(archLabel, strings.Replace(image.Architecture, "x86_64", "amd64", 1))
		}
		if !slices.ContainsFunc(images, suits) {
			return "", failf("Select an AMI for the pool's architecture, or change its requirement on "+archLabel+".",
				"The class %s selects only %s, for %s, which the pool %s does not allow.",
				c, images[0].ID, images[0].Architecture, p.name)
		}
	}
	cluster, err := e.cluster()
	for _, image := range images {
		if kubernetes := awsclass.KubernetesOf(image.Name); err == nil && kubernetes != "" &&
			kubernetes != cluster.Kubernetes {
			return "", failf("Select an AMI for Kubernetes "+cluster.Kubernetes+". "+newAMIFix,
				"The class %s selects the AMI %s (%s), which is for Kubernetes %s, but the cluster runs %s.",
				c, image.ID, image.Name, kubernetes, cluster.Kubernetes)
		}
	}
	return fmt.Sprintf("The class %s selects %s.", c, strings.Join(namesOf(images, imageID), ", ")), err
}

func (e *exam) checkAMIAge(c class) (string, error) {
	_, err := e.checkAMI(c)
	if isFinding(err) {
		err = errLeftOut
	}
	if err != nil {
		return "", err
	}
	var images []account.Image
	if family, version := e.alias(c); family != "" {
		images, err = e.olderImageOfAlias(c, family, version)
	} else {
		images, err = e.images(c, c.AMISelectorTerms)
	}
	if err != nil || images == nil {
		return fmt.Sprintf("The class %s has AWS's newest AMI.", c), err
	}
	oldest := slices.MinFunc(images, func(a, b account.Image) int { return strings.Compare(a.Created, b.Created) })
	created, err := time.Parse(time.RFC3339, oldest.Created)
	if err != nil {
		return "", fmt.Errorf("EC2 gives no creation date for %s", oldest.ID)
	}
	days := int(e.now.Sub(created).Hours() / 24)
	what := fmt.Sprintf("The AMI %s of the class %s is %d days old", oldest.ID, c, days)
	const fix = "Move the class to a newer AMI. " + newAMIFix
	if image := find(images, e.isDeprecated); image != nil {
		return "", failf(fix, "The AMI %s of the class %s has been deprecated since %s.",
			image.ID, c, image.Deprecated[:len(time.DateOnly)])
	}
	if days > maxAMIDays {
		return "", failf(fix, "%s, so its nodes lack the security fixes of more than %d days.", what, maxAMIDays)
	}
	return what + ".", nil
}
