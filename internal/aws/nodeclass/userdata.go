package nodeclass

import (
	"regexp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// format is a kind of user data, in the words that an error message uses.
type format = string

const (
	shell       format = "a shell script"
	multipart   format = "MIME multipart"
	nodeConfig  format = "a NodeConfig"
	toml        format = "Bottlerocket's TOML"
	powerShell  format = "PowerShell"
	cloudConfig format = "cloud-config outside a MIME part"
)

// formatPatterns lists the patterns that identify each format, the most reliable first. Text that matches no pattern is
// accepted wherever a script is.
var formatPatterns = []struct {
	format  format
	pattern *regexp.Regexp
}{
	{multipart, regexp.MustCompile(`\A\s*(MIME-Version|Content-Type):`)},
	{shell, regexp.MustCompile(`\A\s*#!`)},
	{cloudConfig, regexp.MustCompile(`\A\s*#cloud-config`)},
	{powerShell, regexp.MustCompile(`(?i)\A\s*<powershell>`)},
	{nodeConfig, regexp.MustCompile(`(?m)^kind: *["']?NodeConfig|"kind": *"NodeConfig"`)},
	{toml, regexp.MustCompile(`\A(\s*#.*\n)*\s*\[*settings[.\]]`)},
	{powerShell, regexp.MustCompile(`(?m)^\s*(Write|Set|Get|New|Invoke|Install|Start|Add)-[A-Z][a-z]`)},
}

// crLineEnding matches a first line that ends with CR alone. A later CR may be part of a quoted string.
var crLineEnding = regexp.MustCompile(`\A.*\r[^\r\n]`)

const (
	userData = "userData"
	// maxUserData is EC2's limit, in bytes. The user data that Karpenter adds counts towards the limit too. ownUserData
	// is about the least that it adds, most of it the cluster's certificate.
	maxUserData, ownUserData = 16 << 10, 2 << 10
)

// formatOf returns the format of user data, or "" if it matches no pattern.
func formatOf(text string) format {
	for _, row := range formatPatterns {
		if row.pattern.MatchString(text) {
			return row.format
		}
	}
	return ""
}

// checkUserData reports user data that is too large, is in a format that the AMI family does not accept, or is wrong
// inside.
func (r *review) checkUserData() {
	text, f := r.userData, r.family
	if len(text) > maxUserData {
		r.failf(userData, "is %d bytes, but EC2 allows %d; shorten it, "+
			"and have the node download the rest", len(text), maxUserData)
		return
	}
	if f.name == custom {
		r.checkCustomUserData()
	}
	if len(f.userData) == 0 || text == "" || (strings.TrimSpace(text) == "" && f.name != al2023.name) {
		return
	}
	// Karpenter writes Bottlerocket's settings again, without their comments, so their size is not known.
	if len(text) > maxUserData-ownUserData && f.name != bottlerocket.name {
		r.warnf(warning.UserDataSize, userData, "is %d bytes, and Karpenter adds about %d or more, but EC2 allows %d "+
			"in all; shorten it, and have the node download the rest", len(text), ownUserData, maxUserData)
	}
	switch found := formatOf(text); {
	case found != "" && !slices.Contains(f.userData, found):
		r.failf(userData, "is %s, but the AMI family %s takes %s", found, f.name, strings.Join(f.userData, " or "))
	case f.name == bottlerocket.name:
		r.checkBottlerocket()
	case found == multipart:
		r.checkMultipart()
	case found == "" && formatOf(decoded(text)) != "":
		r.warnf(warning.UserDataNotRun, userData,
			"is in base64, and Karpenter encodes it again, so the node cannot run it; write it as plain text")
	case found == powerShell && strings.Contains(strings.ToLower(text), "<powershell>"):
		r.failf(userData, "contains <powershell> tags, which Karpenter adds itself; remove them")
	case f.os == "windows":
		r.checkPowerShell()
	case found == shell && crLineEnding.MatchString(text):
		r.failf(userData,
			"is a shell script with CR line endings, which Karpenter joins into one line; save it with LF")
	case found == shell && strings.Contains(text, "\r\n"):
		// Karpenter removes each CR, but only after it has hashed the class.
		r.failf(userData, "is a shell script with CRLF line endings, so every node would be replaced when someone "+
			"generates from a checkout with LF; save it with LF")
	case f.name == al2023.name:
		r.checkScriptOrNodeConfig(found)
	default:
		r.errors.Nest(userData, check.Needs(r.release, releases.BareScript, "a script outside a MIME part"))
		r.checkScript(text)
	}
}

func (r *review) checkMultipart() {
	parts, err := parseMultipart(r.userData)
	if err != nil {
		r.failf(userData, "is not valid MIME multipart: %v", err)
	}
	if r.release.In(releases.MIMEVersionFirst) && !strings.HasPrefix(r.userData, "MIME-Version:") {
		r.warnf(warning.UserDataNotRun, userData, "does not start with MIME-Version, so Karpenter %s sends it all as "+
			"one shell script; make MIME-Version: 1.0 its first line", r.release)
	}
	r.checkParts(parts)
}

// checkScriptOrNodeConfig validates user data of AL2023 that is not multipart. Karpenter sends it as a NodeConfig if it
// is a YAML mapping or empty YAML, and otherwise as a script. A script can be a mapping by chance: echo "step: done".
func (r *review) checkScriptOrNodeConfig(found format) {
	document, _, err := parseYAML(r.userData)
	_, isMapping := document.(tf.Object)
	switch {
	case found == nodeConfig && err != nil:
		r.failf(userData, "is a NodeConfig that is not valid YAML, which Karpenter would run as a script: %v", err)
	case err == nil && document == nil:
		r.failf(userData, "is only comments or empty lines, so Karpenter would send it as a NodeConfig that the node "+
			"cannot read, and the node would never join; remove it")
	case !isMapping:
		r.checkScript(r.userData)
	case values.Get(document, "kind") != nil || values.Get(document, "apiVersion") != nil:
		r.checkNodeConfig(r.userData)
	default:
		r.failf(userData, "is also a valid YAML mapping, so Karpenter would send it as a NodeConfig and it would "+
			"never run; if it is a script, add the command true on its own line before the first command; "+
			"if it is a NodeConfig, add kind: NodeConfig")
	}
}

// checkCustomUserData gives warnings only, because Karpenter passes the user data on as it is, to an unknown image.
func (r *review) checkCustomUserData() {
	r.checkUnregisteredTaint()
	switch formatOf(r.userData) {
	case multipart:
		parts, err := parseMultipart(r.userData)
		if err != nil && strings.Contains(r.userData, "multipart/") {
			r.warnf(warning.UserDataNotRun, userData, "is not valid MIME multipart, so the node may skip it: %v", err)
		}
		r.checkParts(parts)
	case nodeConfig:
		r.checkNodeConfig(r.userData)
	case toml:
		document, err := parseTOML(r.userData)
		if err != nil {
			r.warnf(warning.UserDataNotRun, userData, "is not valid TOML, so Bottlerocket cannot read it: %v", err)
		}
		settings, _ := values.Get(document, "settings").(tf.Object)
		r.checkNodeSettings(settings)
	default:
		r.checkCommands(r.userData)
	}
}
