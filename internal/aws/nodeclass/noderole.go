package nodeclass

import (
	"errors"
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/release"
)

// withNodeRole returns the spec with the instance profile or the role that its nodeRole stands for. The value counts as
// the user's own and not as a default, so a class that is taken over gets it too.
func (s classSpec) withNodeRole(w *Wiring, v release.Version) (classSpec, error) {
	if s.NodeRole == "" {
		return s, nil
	}
	var err error
	switch identity, found := w.find(func(id Identity) bool { return id.Key == s.NodeRole }); {
	case !s.Role.IsZero() || !s.InstanceProfile.IsZero():
		err = errors.New("cannot be set together with role or instanceProfile, since it stands for one of those; " +
			"keep only one of the keys")
	case !found:
		err = w.unknownRole(s.NodeRole)
	case !identity.suits(s.withAMI(v).os()):
		err = fmt.Errorf("%s is a role for %s nodes, so this class's nodes would not join; choose a role with os: %s",
			identity.Key, identity.OS, s.withAMI(v).os())
	default:
		return s.runningAs(identity, v)
	}
	return s, check.Under("nodeRole", err)
}

func (w *Wiring) unknownRole(key string) error {
	var keys []string
	for _, identity := range w.Identities {
		if identity.Key != "" {
			keys = append(keys, identity.Key)
		}
	}
	hint := check.DidYouMean(key, keys)
	_, hasWindows := w.defaultFor("windows")
	switch {
	case hint != "":
	case key == "default" || (key == "windows" && hasWindows):
		hint = "; remove this key to get the default role for the class's operating system"
	case strings.HasPrefix(key, "arn:"):
		hint = "; add an entry such as {NAME: {arn: ARN}} there, and write its name here"
	case len(keys) > 0:
		hint = ", which has " + strings.Join(keys, ", ")
	default:
		hint = "; add it there, or remove this key to get the default role"
	}
	return fmt.Errorf("there is no role %q in nodes.roles%s", key, hint)
}

// identityKeys returns the value for [nodes.Object.WrittenAs].
func (s classSpec) identityKeys() map[string]string {
	if s.NodeRole == "" {
		return nil
	}
	return map[string]string{"role": "nodeRole", "instanceProfile": "nodeRole"}
}
