package nodeclass

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"mime"
	mimeparts "mime/multipart"
	"net/textproto"
	"regexp"
	"slices"
	"strings"

	gotoml "github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"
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

// crLineEnding matches CRLF anywhere, or a first line that ends with CR. A later CR may be part of a quoted string.
var crLineEnding = regexp.MustCompile(`\r\n|\A.*\r`)

// maxUserData is EC2's limit, in bytes. The user data that Karpenter adds counts towards the limit too.
const maxUserData = 16 << 10

// checkUserData reports user data that is too large, is malformed, or is in a format that the AMI family does not
// accept.
func checkUserData(text string, f family) error {
	if len(text) > maxUserData {
		return fmt.Errorf("is %d bytes, but EC2 allows %d; shorten it, "+
			"and have the node download the rest", len(text), maxUserData)
	}
	if len(f.userData) == 0 || strings.TrimSpace(text) == "" {
		return nil
	}
	var found format
	for _, row := range formatPatterns {
		if row.pattern.MatchString(text) {
			found = row.format
			break
		}
	}
	switch {
	case found != "" && !slices.Contains(f.userData, found):
		return fmt.Errorf("is %s, but the AMI family %s takes %s", found, f.name, strings.Join(f.userData, " or "))
	case found == multipart:
		if err := checkMultipart(text); err != nil {
			return fmt.Errorf("is not valid MIME multipart: %w", err)
		}
	case found == nodeConfig:
		if err := yaml.Unmarshal([]byte(text), new(yaml.Node)); err != nil {
			return fmt.Errorf("is a NodeConfig that is not valid YAML, which Karpenter would run as a script: %w", err)
		}
	case found == shell && crLineEnding.MatchString(text):
		return errors.New("is a shell script with CRLF or CR line endings, which the node cannot run; save it with LF")
	case f.name == al2023.name && mistakenForNodeConfig(text):
		return errors.New("is also a valid YAML mapping, so Karpenter would send it as a NodeConfig and it would " +
			"never run; if it is a script, add the command true on its own line before the first command; " +
			"if it is a NodeConfig, add kind: NodeConfig")
	case found == powerShell && strings.Contains(strings.ToLower(text), "<powershell>"):
		return errors.New("contains <powershell> tags, which Karpenter adds itself; remove them")
	case f.userData[0] == toml:
		return checkBottlerocketSettings(text)
	}
	return nil
}

// mistakenForNodeConfig reports whether Karpenter would wrongly treat the text as a NodeConfig. On AL2023, Karpenter
// treats any YAML mapping as a NodeConfig, and a script can be a mapping by chance, as in: echo "step: done".
func mistakenForNodeConfig(text string) bool {
	var document yaml.Node
	if yaml.NewDecoder(strings.NewReader(text)).Decode(&document) != nil || len(document.Content) == 0 {
		return false
	}
	root := document.Content[0]
	namesKind := slices.ContainsFunc(root.Content, func(node *yaml.Node) bool { return node.Value == "NodeConfig" })
	return root.Kind == yaml.MappingNode && !namesKind
}

// checkMultipart validates MIME multipart text. Like Karpenter, it accepts a last boundary without the closing "--",
// because Karpenter's own examples leave it out.
func checkMultipart(text string) error {
	body := bufio.NewReader(strings.NewReader(text))
	header, err := textproto.NewReader(body).ReadMIMEHeader()
	if err != nil {
		return errors.New("it must start with headers and then an empty line")
	}
	kind, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if !strings.HasPrefix(kind, "multipart/") || parameters["boundary"] == "" {
		return errors.New(`it must start with the header Content-Type: multipart/mixed; boundary="..."`)
	}
	parts := mimeparts.NewReader(body, parameters["boundary"])
	for count := 0; ; count++ {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) && count > 0 {
			return nil
		}
		if err == nil {
			_, err = io.Copy(io.Discard, part)
		}
		if err != nil {
			return fmt.Errorf("each part must start with --%s and its headers, "+
				"and the last part must be followed by --%[1]s--", parameters["boundary"])
		}
	}
}

// checkBottlerocketSettings validates Bottlerocket's user data: it must be TOML, with every key under [settings].
func checkBottlerocketSettings(text string) error {
	var document map[string]any // the settings themselves are not validated
	if err := gotoml.Unmarshal([]byte(text), &document); err != nil {
		where := ""
		if syntax, ok := errors.AsType[*gotoml.DecodeError](err); ok {
			line, _ := syntax.Position()
			where = fmt.Sprintf(" on line %d of the user data", line)
		}
		return fmt.Errorf("is not TOML, which the AMI family Bottlerocket takes: %s%s",
			strings.TrimPrefix(err.Error(), "toml: "), where)
	}
	delete(document, "settings")
	if len(document) > 0 {
		return errors.New("has keys outside [settings], which Karpenter would drop")
	}
	return nil
}
