package azure

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/tf"
)

func init() {
	check.Register(map[string]check.Rule{
		"aksname": check.Text(check.Name("AKS", 63, `^[A-Za-z0-9]([\w-]*[A-Za-z0-9])?$`,
			"letters, digits, - and _, starting and ending with a letter or digit")),
		"identityname": check.Text(check.Name("Azure", 128, `^[A-Za-z0-9][\w-]{2,}$`,
			"three or more letters, digits, - and _, starting with a letter or digit")),
		"resourcegroup": check.Text(check.Name("Azure", 90, `^`+groupPattern+`$`,
			"a group's name, not its ID: ASCII letters, digits and _-(). with no dot last")),
		"location": check.Text(check.Matching(`^[a-z][a-z0-9]+$`,
			"is not an Azure location's short name, such as westeurope")),
		"guid": check.Text(check.Matching(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`,
			"is not a GUID such as 01234567-89ab-cdef-0123-456789abcdef")),
		"sysctls": check.List(check.Matching(`^([a-z0-9][a-z0-9_./-]*\*?|\*)$`,
			"is not a sysctl or a pattern such as net.core.*")),
		"logsize": check.Text(check.Matching(`^\d+([EPTGMK]i?)$`, "is not a whole number with a unit, such as 50Mi")),

		"aksissuer":     check.Text(check.IssuerURL.With(aksIssuer)),
		"identityid":    azureID(identityIDPattern, "Microsoft.ManagedIdentity/userAssignedIdentities/NAME"),
		"azuresubnetid": azureID(subnetIDPattern, "Microsoft.Network/virtualNetworks/VNET/subnets/NAME"),
		"sshpublickey":  check.Text(check.Form{Validate: sshPublicKey, Pattern: `^ssh-(rsa|ed25519) `}),
		"azuretags":     azureTags(),
		"vmtags":        azureTags("karpenter.azure.com_cluster", "karpenter.sh_nodepool", "compute.aks.billing"),
	})
}

// Azure's limits on the tags of a resource.
const (
	maxTags     = 50
	maxTagKey   = 512
	maxTagValue = 256
	// refusedInTagKey has the characters that a tag's key cannot contain.
	refusedInTagKey = `<>%&\?/`
)

const (
	groupPattern = `[\w().-]{0,89}[\w()-]`
	azureIDStart = `(?i)^/subscriptions/[0-9a-f-]{36}/resourceGroups/` + groupPattern + `/providers/`
)

// The patterns of a subnet's ID and an identity's ID. They ignore case, which a JSON Schema's pattern cannot do.
const (
	subnetIDPattern   = azureIDStart + `Microsoft\.Network/virtualNetworks/[\w.-]+/subnets/[\w.-]+$`
	identityIDPattern = azureIDStart + `Microsoft\.ManagedIdentity/userAssignedIdentities/[\w-]+$`
)

// azureID returns the rule for a resource ID that must match pattern. end is the last part of such an ID, for the
// error message. The JSON Schema gets a looser pattern, because JSON Schema cannot ignore case.
func azureID(pattern, end string) check.Rule {
	f := check.Matching(pattern, "is not of the form /subscriptions/GUID/resourceGroups/GROUP/providers/"+end)
	f.Pattern = `^/`
	return check.Text(f)
}

func aksIssuer(text string) error {
	err := check.IssuerURL.Validate(text)
	if err == nil && strings.Contains(text, ".oic.") && !strings.HasSuffix(text, "/") {
		return errors.New("lacks the / at the end; Entra ID compares the issuer exactly, " +
			"so the controller would get no token; add the /")
	}
	return err
}

var publicKey = regexp.MustCompile(`^ssh-(rsa|ed25519) AAAA[A-Za-z0-9+/]+=*( [^\x00-\x1f]*)?\s*$`)

// sshPublicKey validates an SSH public key. Its errors never quote the text, which may be a private key.
func sshPublicKey(text string) error {
	if strings.Contains(text, "PRIVATE KEY") {
		return errors.New("is a private key, and genhcl writes no secret to a file; use the .pub file")
	}
	if !publicKey.MatchString(text) {
		return errors.New("is not one line that starts with ssh-rsa or ssh-ed25519; to read a .pub file, " +
			"write {file: PATH}")
	}
	return nil
}

// azureTags returns the rule for a map of Azure tags. karpenterKeys lists the tags that the user cannot set, because
// Karpenter adds them to the same resource. On a resource that it tags, Karpenter also replaces each / in a key with _.
func azureTags(karpenterKeys ...string) check.Rule {
	canonical := func(key string) string {
		if len(karpenterKeys) > 0 {
			key = strings.ReplaceAll(key, "/", "_")
		}
		return strings.ToLower(key)
	}
	value := check.Form{Validate: func(value string) error { return check.Length(value, "Azure", maxTagValue) }}
	return check.Map(check.Form{MaxLength: maxTagValue}, func(tags tf.Map) error {
		seen := map[string]string{}
		key := check.Form{Validate: func(key string) error {
			earlier, duplicate := seen[canonical(key)]
			seen[canonical(key)] = key
			switch {
			case key == "":
				return errors.New("a tag needs a key")
			case duplicate:
				return fmt.Errorf("is the same key as %q to Azure, which ignores case", earlier)
			case strings.ContainsAny(canonical(key), refusedInTagKey):
				return errors.New("contains one of " + refusedInTagKey + ", which Azure does not allow in a key")
			case slices.Contains(karpenterKeys, canonical(key)):
				return errors.New("is set by Karpenter itself; remove it")
			}
			return check.Length(key, "Azure, in a key,", maxTagKey)
		}}
		return cmp.Or(check.EachEntry(tags, key, value), check.RoomForTags(tags, maxTags, len(karpenterKeys), "Azure"))
	})
}
