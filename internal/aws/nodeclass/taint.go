package nodeclass

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/warning"
)

const unregistered = "karpenter.sh/unregistered"

// taintPatterns find the taint with its effect in one expression, and the borders between the items of a list of taints
// in YAML or JSON.
var taintPatterns = sync.OnceValue(func() (p struct{ inline, border, effect *regexp.Regexp }) {
	const inFlag = `(?:unregistered|\$\{?\w+\}?)(?:=[^:\s,]*)?:NoExecute|unregistered(?:=[^:\s,]*)?:\$`
	const inTOML = `unregistered\\?["']\s*=\s*(?:\[[^\]]*|\\?["'][^"']*):NoExecute`
	p.inline = regexp.MustCompile(inFlag + `|` + inTOML)
	p.border = regexp.MustCompile(`[{}]|\n\s*-\s`)
	p.effect = regexp.MustCompile(`effect\W+NoExecute`)
	return p
})

func registersTaint(text string) bool {
	isTaint := func(item string) bool {
		return strings.Contains(item, unregistered) && taintPatterns().effect.MatchString(item)
	}
	return strings.Contains(text, unregistered) && (taintPatterns().inline.MatchString(text) ||
		slices.ContainsFunc(taintPatterns().border.Split(text, -1), isTaint))
}

// checkUnregisteredTaint warns if the user data of the family Custom lacks Karpenter's taint. It is no error, because
// the image or a script that the node downloads may add the taint.
func (r *review) checkUnregisteredTaint() {
	text := withoutComments(readable(r.userData))
	if !r.release.In(releases.UnregisteredTaint) || r.hiddenUserData || registersTaint(text) {
		return
	}
	effect := "pods can land on a node before it has its labels and taints"
	if slices.ContainsFunc(releases.UnregisteredTaintRequired, func(s releases.Span) bool { return r.release.In(s) }) {
		effect = "Karpenter " + r.release.String() + " never registers the node"
	}
	field, subject := userData, ""
	fix := "pass the kubelet --register-with-taints=" + unregistered + ":NoExecute"
	switch {
	case r.userData == "":
		field, subject, fix = "amiFamily", "is Custom, so Karpenter ", "in userData, "+fix
	case formatOf(text) == toml:
		fix = `add "` + unregistered + `" = [":NoExecute"] under [settings.kubernetes.node-taints]`
	case strings.Contains(text, nodeConfigVersion):
		fix = "add {key: " + unregistered + ", effect: NoExecute} to spec.kubelet.config.registerWithTaints"
	}
	r.warnf(warning.UnregisteredTaint, field, "%sdoes not register the taint %s:NoExecute, and unless the image does, "+
		"%s; %s", subject, unregistered, effect, fix)
}
