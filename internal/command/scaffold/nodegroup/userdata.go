package nodegroup

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	powerShellTags = pattern(`(?i)</?powershell>\n?`)
	// noContent matches user data that has only the frame of MIME, of a NodeConfig or of Bottlerocket's settings.
	noContent = pattern(`(?i)\A(?:(?:MIME-Version:|Content-[\w-]+:|--).*|apiVersion: node\.eks\.aws/.*|` +
		`kind: NodeConfig|\[settings(?:\.kubernetes)?\]|\s)*\z`)
	// plainLabel matches an item of --node-labels that is certain to end where the pattern does.
	plainLabel  = pattern(`^[\w./-]+=(?:[\w.-]+|\$\w+|\$\{\w+\})$`)
	labelInTOML = pattern(`(?m)^[ \t]*["']([\w./-]+)["'] *= *["'].*["'] *$\n?`)
	// These end where a call of bootstrap.sh can take one more flag for the kubelet.
	extraArguments = pattern(`--kubelet-extra-args[ \t]+["']`)
	bootstrapCall  = pattern(`(?m)^[ \t]*(?:sudo +)?/etc/eks/bootstrap\.sh[ \t]+[^\s\\-]\S*`)
)

// readUserData decodes the template's user data to plain text with LF line endings.
func (c *conversion) readUserData() {
	data, err := base64.StdEncoding.DecodeString(strings.TrimSpace(c.Template.Take("userData")))
	if reader, notGzip := gzip.NewReader(bytes.NewReader(data)); err == nil && notGzip == nil {
		data, err = io.ReadAll(io.LimitReader(reader, 1<<20)) // validation refuses far less
	}
	if err == nil && !utf8.Valid(data) {
		err = errors.New("it is not text")
	}
	if err != nil {
		c.hold("The launch template's user data cannot be written in a config: " + err.Error() + ".")
		return
	}
	content := strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n")
	if strings.HasSuffix(content, "\n") {
		content = strings.TrimRight(content, "\n") + "\n"
	}
	c.userData = content
}

func (c *conversion) convertUserData() {
	content, changes := c.userData, nest("")
	if c.ami.isWindows() {
		content = powerShellTags().ReplaceAllString(content, "") // Karpenter adds them
		if c.ami.id != "" {
			c.hold("Karpenter joins a Windows node itself. Take the call of Start-EKSBootstrap.ps1 out of the " +
				"class's userData, and check the year of its amiFamily.")
		}
	}
	content, joining := withoutJoining(content, c.ami.family)
	if len(joining) > 0 {
		changes.note("Taken out: " + strings.Join(joining, ", ") + ". Karpenter writes such settings itself, " +
			"for this cluster, with the pool's taints and the class's kubelet.")
	}
	content, removed := withoutGroupLabels(content)
	changes.omit("Such labels would make the pool's nodes pass for the group's.", removed...)
	if slices.ContainsFunc(taintItems(content), isComputed) {
		changes.note("The script computes taints. Check that the pool has each, or its nodes stay empty.")
	}
	if tainted := c.withUnregisteredTaint(content); tainted != content {
		content = tainted
		changes.note("Added: the taint " + unregistered + ", which Karpenter removes once it has set the node up.")
	}
	if noContent().MatchString(content) {
		content = ""
	}
	written := script("userData", content)
	written.notes = changes.notes
	c.class.add(written)
}

// withoutGroupLabels takes the labels that describe the group out of the kubelet's flags and Bottlerocket's settings.
func withoutGroupLabels(content string) (_ string, removed []*entry) {
	content = labelsFlag().ReplaceAllStringFunc(content, func(found string) string {
		match, before := labelsFlag().FindStringSubmatch(found), len(removed)
		kept := slices.DeleteFunc(strings.Split(match[2], ","), func(item string) bool {
			key, _, _ := strings.Cut(item, "=")
			if !isGroupLabel(key) || !plainLabel().MatchString(item) {
				return false
			}
			removed = append(removed, text("", item))
			return true
		})
		if len(removed) == before {
			return found
		}
		// After a space, an empty list would make the flag take the next argument.
		return strings.Replace(match[1], " ", "=", 1) + strings.Join(kept, ",")
	})
	content = labelInTOML().ReplaceAllStringFunc(content, func(line string) string {
		if !isGroupLabel(labelInTOML().FindStringSubmatch(line)[1]) {
			return line
		}
		removed = append(removed, text("", strings.NewReplacer(`"`, "", "'", "", " ", "", "\n", "").Replace(line)))
		return ""
	})
	return content, removed
}

const unregistered = "karpenter.sh/unregistered:NoExecute"

// withUnregisteredTaint adds the taint with which a node must register, unless Karpenter's own user data does that. A
// flag of the kubelet overrides Karpenter's. If there is no safe place for the taint, validation warns about it.
func (c *conversion) withUnregisteredTaint(content string) string {
	const flag = "--register-with-taints=" + unregistered
	switch taints := taintItems(content); {
	case !c.cluster.Release.In(releases.UnregisteredTaint) || strings.Contains(content, "karpenter.sh/unregistered"):
	case slices.ContainsFunc(taints, isComputed): // it may be empty, and the kubelet refuses a comma at the end
	case hasTaintsInVariable(content) && c.ami.family == custom:
		all := strings.Join(slices.Insert(taints, 0, unregistered), ",")
		return taintsVariable().ReplaceAllString(content, "${1}"+all)
	case len(taints) > 0 && (c.ami.family == custom || c.ami.family == al2023):
		return taintsFlag().ReplaceAllString(content, "${1}"+unregistered+",${2}")
	case c.ami.family != custom:
	case strings.Contains(content, "--kubelet-extra-args"):
		return extraArguments().ReplaceAllString(content, "${0}"+flag+" ")
	default:
		return bootstrapCall().ReplaceAllString(content, "${0} --kubelet-extra-args '"+flag+"'")
	}
	return content
}
