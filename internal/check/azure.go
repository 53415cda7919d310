package check

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/lazy"
)

// Azure's limits on the tags of a resource.
const (
	AzureTags     = 50
	AzureTagKey   = 512
	AzureTagValue = 256
	// AzureTagRefuses holds what a key cannot.
	AzureTagRefuses = `<>%&\?/`
)

const (
	someGUID     = `[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`
	someGroup    = `[\w().-]{0,89}[\w()-]`
	azureIDStart = `(?i)^/subscriptions/[0-9a-f-]{36}/resourceGroups/` + someGroup + `/providers/`
)

// The patterns of two kinds of ID. They ignore case, which a JSON Schema cannot.
const (
	AzureSubnetID   = azureIDStart + `Microsoft\.Network/virtualNetworks/[\w.-]+/subnets/[\w.-]+$`
	AzureIdentityID = azureIDStart + `Microsoft\.ManagedIdentity/userAssignedIdentities/[\w-]+$`
)

var (
	aksName       = nameRule{"AKS", 63, lazy.Regexp(`^[A-Za-z0-9]([\w-]*[A-Za-z0-9])?$`), "letters, digits, - and _, starting and ending with a letter or digit"}
	identityName  = nameRule{"Azure", 128, lazy.Regexp(`^[A-Za-z0-9][\w-]{2,}$`), "three or more " + eksAllows}
	resourceGroup = nameRule{"Azure", 90, lazy.Regexp(`^` + someGroup + `$`), "a group's name, not its ID: ASCII letters, digits and _-(). with no dot last"}
	location      = matching(`^[a-z][a-z0-9]+$`, "is not an Azure location's short name, such as westeurope")
	guid          = matching(`^`+someGUID+`$`, "is not a GUID such as 01234567-89ab-cdef-0123-456789abcdef")
	logSize       = matching(`^\d+([EPTGMK]i?)$`, "is not a whole number with a unit, such as 50Mi")
	sysctl        = matching(`^([a-z0-9][a-z0-9_./-]*\*?|\*)$`, "is not a sysctl or a pattern such as net.core.*")

	azureSubnetID   = azureID(AzureSubnetID, "Microsoft.Network/virtualNetworks/VNET/subnets/NAME")
	azureIdentityID = azureID(AzureIdentityID, "Microsoft.ManagedIdentity/userAssignedIdentities/NAME")

	issuerURL = matching(`^https://[A-Za-z0-9.-]+(/[\w.~-]+)*/?$`, "is not an issuer's URL, which starts with https://")
	apiServer = matching(endpoint.pattern, "is not an API server's URL such as https://HOST:PORT")
	publicKey = lazy.Regexp(`^ssh-(rsa|ed25519) AAAA[A-Za-z0-9+/]+=*( [^\x00-\x1f]*)?\s*$`)
)

func azureID(pattern, end string) form {
	f := matching(pattern, "is not of the form /subscriptions/GUID/resourceGroups/GROUP/providers/"+end)
	f.pattern = `^/`
	return f
}

func aksIssuer(text string) error {
	if strings.Contains(text, ".oic.") && !strings.HasSuffix(text, "/") && issuerURL.judge(text) == nil {
		return errors.New("lacks its last /; Entra ID compares the issuer letter for letter, so the controller would get no token")
	}
	return issuerURL.judge(text)
}

// sshPublicKey does not repeat the text, which may be a private key.
func sshPublicKey(text string) error {
	if strings.Contains(text, "PRIVATE KEY") {
		return errors.New("is a private key, and genhcl writes no secret to a file; give the .pub file")
	}
	if !publicKey.MatchString(text) {
		return errors.New("is not one line that starts with ssh-rsa or ssh-ed25519; to read a .pub file, write {file: PATH}")
	}
	return nil
}

// azureTags makes the rule for tags that stand beside those that Karpenter sets. If it sets any,
// it also writes _ for each / in a key.
func azureTags(karpenters ...string) rule {
	spelled := func(key string) string {
		if len(karpenters) > 0 {
			key = strings.ReplaceAll(key, "/", "_")
		}
		return strings.ToLower(key)
	}
	value := form{judge: func(value string) error { return fits(value, "Azure", AzureTagValue) }}
	return rule{text: form{longest: AzureTagValue}, judge: func(field reflect.Value) error {
		seen := map[string]string{}
		key := form{judge: func(key string) error {
			twin, twice := seen[spelled(key)]
			switch seen[spelled(key)] = key; {
			case key == "":
				return errors.New("a tag needs a key")
			case twice:
				return fmt.Errorf("is the same key as %q to Azure, which ignores case", twin)
			case strings.ContainsAny(spelled(key), AzureTagRefuses):
				return errors.New("holds one of " + AzureTagRefuses + ", which Azure does not allow in a key")
			case slices.Contains(karpenters, spelled(key)):
				return errors.New("is set by Karpenter itself; remove it")
			}
			return fits(key, "Azure, in a key,", AzureTagKey)
		}}
		return cmp.Or(mapOf(key, value).judge(field), roomFor(field, AzureTags, len(karpenters), "Azure"))
	}}
}

// roomFor is [atMost] for tags to which Karpenter adds some.
func roomFor(field reflect.Value, most, added int, cloud string) error {
	if added > 0 {
		cloud += ", beside Karpenter's own,"
	}
	return atMost(field, most-added, cloud)
}
