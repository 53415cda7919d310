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
	var problems Problems
	v, err := parse(text)
	problems.Nest(key, err)
	switch {
	case treatAs != "" && err != nil:
		future, _ := parse("9999.0") // stands in for the invalid version, so that treatAs is still validated
		_, err = future.TreatAs(treatAs)
		problems.Nest("treatAs", err)
	case treatAs != "":
		v, err = v.TreatAs(treatAs)
		problems.Nest("treatAs", err)
	case !v.Known():
		fix := fmt.Sprintf("set karpenter.treatAs: %[1]q to use the permissions of %[1]s", v.Minor())
		problems.Nest(key, RequireKnown(v, fix))
	}
	return v, problems.Err()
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
