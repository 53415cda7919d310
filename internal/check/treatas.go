package check

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/release"
)

// RequireKnown returns an error if v is newer than every release that genhcl knows. The message ends with fix, which
// tells the user how to continue anyway. The zero version is not an error.
func RequireKnown(v release.Version, fix string) error {
	if v.Known() || v == (release.Version{}) {
		return nil
	}
	return fmt.Errorf("%s is newer than %s, the newest Karpenter that this genhcl knows, "+
		"and may need other permissions; correct the version, update genhcl, or %s", v, v.Minor(), fix)
}

// ParseRelease parses text, the value of karpenter.KEY in a config, with the cloud's parse function. treatAs is the
// value of karpenter.treatAs. A release newer than genhcl knows is an error unless treatAs is set.
//
// If the text cannot be parsed, the returned version is zero. The paths in the error are relative to karpenter.
func ParseRelease(parse func(string) (release.Version, error), key, text, treatAs string) (release.Version, error) {
	v, err := parse(text)
	switch {
	case err != nil:
		return v, Under(key, err)
	case treatAs == "" && !v.Known():
		fix := fmt.Sprintf("set karpenter.treatAs: %[1]q to use the permissions of %[1]s", v.Minor())
		return v, Under(key, RequireKnown(v, fix))
	case treatAs == "":
		return v, nil
	}
	v, err = v.TreatAs(treatAs)
	return v, Under("treatAs", err)
}

// TreatAsWarning returns the warning for karpenter.treatAs, or nil if the key is not set. releases are the versions in
// the config. If genhcl knows them all, the key is useless but not an error, so that the config still loads after an
// update of genhcl.
func TreatAsWarning(treatAs string, releases ...release.Version) error {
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
