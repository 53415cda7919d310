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

// ParseRelease reads a version under karpenter in a config, with its cloud's parse function. key is the version's key,
// and treatAs is the value of karpenter.treatAs. A release newer than genhcl knows is an error unless treatAs is set.
// If the text cannot be parsed, the version is zero. The problems' paths start inside karpenter.
func ParseRelease(parse func(string) (release.Version, error), key, text, treatAs string) (release.Version, error) {
	v, err := parse(text)
	switch {
	case err != nil:
		return v, Under(key, err)
	case treatAs == "" && !v.Known():
		fix := fmt.Sprintf("set karpenter.treatAs: %[1]q to use the permissions of %[1]s", v.Minor())
		return v, Under(key, Unknown(v, fix))
	case treatAs == "":
		return v, nil
	}
	v, err = v.TreatAs(treatAs)
	return v, Under("treatAs", err)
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
