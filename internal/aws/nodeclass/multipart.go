package nodeclass

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	mimeparts "mime/multipart"
	"net/textproto"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// part is one part of MIME multipart user data.
type part struct {
	header textproto.MIMEHeader
	body   string
}

const (
	shellType       = "text/x-shellscript"
	cloudConfigType = "text/cloud-config"
	nodeConfigType  = "application/node.eks.aws"
	handlerType     = "text/part-handler"
)

// contentTypes are the types that nodeadm or cloud-init reads, apart from those for gzip and for nested parts.
var contentTypes = []string{
	shellType, cloudConfigType, nodeConfigType, handlerType, shellType + "-per-boot", shellType + "-per-instance",
	shellType + "-per-once", cloudConfigType + "-archive", cloudConfigType + "-jsonp", "text/cloud-boothook",
	"text/jinja2", "text/upstart-job", "text/x-include-url", "text/x-include-once-url",
}

// typeByFirstLine returns the content type that cloud-init gives plain text, or "" if it ignores the text.
func typeByFirstLine(text string) string {
	for _, row := range [][2]string{
		{"#!", shellType},
		{"#cloud-config-archive", cloudConfigType + "-archive"},
		{"#cloud-config-jsonp", cloudConfigType + "-jsonp"},
		{"#cloud-config", cloudConfigType},
		{"#cloud-boothook", "text/cloud-boothook"},
		{"#include", "text/x-include-url"},
		{"#part-handler", handlerType},
		{"## template: jinja", "text/jinja2"},
		{"#upstart-job", "text/upstart-job"},
	} {
		if strings.HasPrefix(strings.TrimSpace(text), row[0]) {
			return row[1]
		}
	}
	return ""
}

// parseMultipart returns the parts of MIME multipart text. Like Karpenter, it accepts a last boundary without the
// closing "--", because Karpenter's own examples leave it out.
func parseMultipart(text string) (parts []part, err error) {
	body := bufio.NewReader(strings.NewReader(text))
	header, err := textproto.NewReader(body).ReadMIMEHeader()
	if err != nil {
		return nil, errors.New("it must start with headers and then an empty line")
	}
	kind, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if !strings.HasPrefix(kind, "multipart/") || parameters["boundary"] == "" {
		return nil, errors.New(`it must start with the header Content-Type: multipart/mixed; boundary="..."`)
	}
	reader := mimeparts.NewReader(body, parameters["boundary"])
	for {
		next, err := reader.NextPart()
		if errors.Is(err, io.EOF) && len(parts) > 0 {
			return parts, nil
		}
		var content []byte
		if err == nil {
			content, err = io.ReadAll(next)
		}
		if err != nil {
			return nil, fmt.Errorf("each part must start with --%s and its headers, "+
				"and the last part must be followed by --%[1]s--", parameters["boundary"])
		}
		parts = append(parts, part{next.Header, string(content)})
	}
}

// decoded returns the text inside base64 and, under that, gzip. It returns text that is not base64 as it is.
func decoded(text string) string {
	const longest = 1 << 20
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return text
	}
	if reader, err := gzip.NewReader(strings.NewReader(string(data))); err == nil {
		data, _ = io.ReadAll(io.LimitReader(reader, longest)) // a damaged end is reported as invalid content
	}
	return string(data)
}

// readable returns user data without the encodings of the whole and of its parts, for searching.
func readable(text string) string {
	text = decoded(text)
	parts, _ := parseMultipart(text)
	for _, p := range parts {
		text += "\n" + decoded(p.body)
	}
	return text
}

// checkParts validates each part for the program that reads it on the node: nodeadm or cloud-init.
func (r *review) checkParts(parts []part) {
	// A handler of the user's can read any content type.
	hasHandler := strings.Contains(r.userData, "part-handler")
	for i, p := range parts {
		kind, body := r.openPart(i+1, p)
		looksLike := formatOf(body)
		switch {
		case strings.TrimSpace(body) == "" && kind != nodeConfigType:
		case kind == nodeConfigType && r.family.name == al2.name:
			r.warnf(warning.UserDataNotRun, userData, "has a NodeConfig in part %d, which AL2 does not read; "+
				"remove the part, or use AL2023", i+1)
		case kind == nodeConfigType:
			r.checkNodeConfig(decoded(body))
		case r.family.name == custom:
			r.checkTemplate(withoutComments(body))
		case looksLike == nodeConfig && isYAMLMapping(body) && !hasHandler:
			r.warnf(warning.UserDataNotRun, userData, "has a NodeConfig in part %d, which the node ignores under the "+
				"Content-Type %s; on AL2023, write %s", i+1, kind, nodeConfigType)
		case kind == cloudConfigType:
			r.checkCloudConfig(i+1, body)
		case kind == shellType || strings.HasPrefix(kind, shellType+"-per-"):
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
