package nodeclass

import (
	"cmp"
	"errors"
	"mime"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// checkParts validates each part for the program that reads it on the node: nodeadm or cloud-init.
func (r *review) checkParts(parts []part) {
	// A handler of the user's can read any content type.
	hasHandler := strings.Contains(r.userData, "part-handler")
	for i, p := range parts {
		kind, body := r.openPart(i+1, p)
		looksLike := formatOf(body)
		isScript := kind == shellType || kind == boothookType || strings.HasPrefix(kind, shellType+"-per-")
		switch {
		case strings.TrimSpace(body) == "" && kind != nodeConfigType:
		case kind == nodeConfigType && r.family.name == al2.name:
			r.warnf(warning.UserDataNotRun, userData, "has a NodeConfig in part %d, which AL2 does not read; "+
				"remove the part, or use AL2023", i+1)
		case kind == nodeConfigType:
			r.checkNodeConfig(decoded(body))
		case r.family.name == custom:
			r.checkCommands(body)
		case looksLike == nodeConfig && isYAMLMapping(body) && !hasHandler:
			r.warnf(warning.UserDataNotRun, userData, "has a NodeConfig in part %d, which the node ignores under the "+
				"Content-Type %s; on AL2023, write %s", i+1, kind, nodeConfigType)
		case kind == cloudConfigType:
			r.checkCloudConfig(i+1, body)
		case isScript && (looksLike == powerShell || formatOf(withoutComments(body)) == toml):
			r.warnf(warning.UserDataNotRun, userData, "has %s in part %d, which %s cannot run; write a shell script, "+
				"or change the AMI family", formatOf(withoutComments(body)), i+1, r.family.name)
		case kind == boothookType:
			r.checkCommands(body)
		case isScript:
			r.checkScript(body)
		case !slices.Contains(contentTypes, kind) && !hasHandler && !strings.HasPrefix(kind, "multipart/") &&
			!strings.Contains(kind, "zip") && !strings.Contains(kind, "compress"):
			r.warnf(warning.UserDataNotRun, userData, "has the Content-Type %s in part %d, which the node ignores%s",
				kind, i+1, cmp.Or(check.DidYouMean(kind, contentTypes), "; for a script, write "+shellType))
		}
	}
}

// openPart returns the content type and the content of a part as the node sees them. number counts from 1.
func (r *review) openPart(number int, p part) (kind, body string) {
	written := p.header.Get("Content-Type")
	kind, _, err := mime.ParseMediaType(written)
	if err != nil {
		if written != "" && r.family.name == al2023.name {
			r.failf(userData, "has a malformed Content-Type in part %d, so the node never joins: %v", number, err)
		}
		kind, _, _ = strings.Cut(strings.ToLower(written), ";")
	}
	body = p.body
	if strings.EqualFold(p.header.Get("Content-Transfer-Encoding"), "base64") && kind != nodeConfigType {
		plain := decoded(body)
		switch {
		case plain == body:
			// The header alone is harmless on AL2023, where Karpenter keeps no header but Content-Type.
			if r.family.name == al2.name {
				r.warnf(warning.UserDataNotRun, userData, "declares base64 for part %d, which is not base64, so the "+
					"node cannot read it; remove the header Content-Transfer-Encoding", number)
			}
		case r.family.name == al2023.name:
			r.warnf(warning.UserDataNotRun, userData, "has part %d in base64, but on AL2023 Karpenter drops the "+
				"header Content-Transfer-Encoding, so the node cannot read it; write the part as plain text", number)
		}
		body = plain
	}
	if kind == "" || kind == "text/plain" || kind == "text/x-not-multipart" {
		kind = cmp.Or(typeByFirstLine(body), "text/plain")
	}
	return kind, body
}

func isYAMLMapping(text string) bool {
	document, _, _ := parseYAML(text)
	_, isMapping := document.(tf.Object)
	return isMapping
}

func (r *review) checkCloudConfig(number int, body string) {
	document, _, err := parseYAML(body)
	if _, isMapping := document.(tf.Object); err == nil && document != nil && !isMapping {
		err = errors.New("it must be a mapping, and a script needs the Content-Type " + shellType)
	}
	// cloud-init renders a template before it reads the YAML.
	if err != nil && typeByFirstLine(body) != "text/jinja2" {
		r.warnf(warning.UserDataNotRun, userData,
			"has cloud-config in part %d that is not valid YAML, so the node skips it: %v", number, err)
	}
	r.checkTemplate(withoutComments(body))
}
