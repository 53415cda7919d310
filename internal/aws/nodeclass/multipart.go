package nodeclass

import (
	"bufio"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	mimeparts "mime/multipart"
	"net/textproto"
	"strings"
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
	boothookType    = "text/cloud-boothook"
	handlerType     = "text/part-handler"
)

// contentTypes are the types that nodeadm or cloud-init reads, apart from those for gzip and for nested parts.
var contentTypes = []string{
	shellType, cloudConfigType, nodeConfigType, handlerType, shellType + "-per-boot", shellType + "-per-instance",
	shellType + "-per-once", cloudConfigType + "-archive", cloudConfigType + "-jsonp", boothookType,
	"text/jinja2", "text/upstart-job", "text/x-include-url", "text/x-include-once-url",
}

// typeByFirstLine returns the content type that cloud-init gives plain text, or "" if it ignores the text.
func typeByFirstLine(text string) string {
	for _, row := range [][2]string{
		{"#!", shellType},
		{"#cloud-config-archive", cloudConfigType + "-archive"},
		{"#cloud-config-jsonp", cloudConfigType + "-jsonp"},
		{"#cloud-config", cloudConfigType},
		{"#cloud-boothook", boothookType},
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
