package check

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/release"
)

// Unknown returns an error, which ends in wayOut, for a release that is newer than genhcl knows.
// The zero version passes.
func Unknown(v release.Version, wayOut string) error {
	if v.Known() || v == (release.Version{}) {
		return nil
	}
	return fmt.Errorf("%s is newer than %s, the newest Karpenter that this genhcl knows, and may need other permissions; "+
		"correct the version, update genhcl, or %s", v, v.Minor(), wayOut)
}

// Untreated is [Unknown] for a release in a config, which passes if karpenter.treatAs is set.
func Untreated(v release.Version, treatAs string) error {
	if treatAs != "" {
		return nil
	}
	return Unknown(v, fmt.Sprintf("set karpenter.treatAs: %[1]q to use the permissions of %[1]s", v.Minor()))
}

// Treated returns the warning for karpenter.treatAs, given the config's releases. Beside known
// releases the key is no error, so that a config still loads once genhcl has learnt its release.
func Treated(treatAs string, releases ...release.Version) error {
	if treatAs == "" {
		return nil
	}
	for _, v := range releases {
		if !v.Known() {
			return fmt.Errorf("gives Karpenter %s the permissions and chart values of %s, which may not be enough; "+
				"read its upgrade notes before you apply", v, v.Minor())
		}
	}
	return errors.New("does nothing, since this genhcl knows the release; remove it")
}

// minorOf is the form of karpenter.treatAs, in the cloud that a release belongs to.
func minorOf(ofCloud release.Version) form {
	return form{pattern: `^v?\d+\.\d+$`, judge: func(minor string) error {
		_, err := ofCloud.TreatAs(minor)
		return err
	}}
}
