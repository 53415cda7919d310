package nodeclass

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/warning"
)

// scriptPatterns find commands in a script that has no comment lines.
var scriptPatterns = sync.OnceValue(func() (p struct{ bootstrap, nodeadm, windows, exit *regexp.Regexp }) {
	// A command that only edits the file, such as sed, does not start with the file's name.
	const command = `(?m)(?:^|&&|;)[ \t]*(?:(?:sudo|exec|(?:/bin/)?(?:ba)?sh)(?: -\w+)* +)*`
	p.bootstrap = regexp.MustCompile(command + `/etc/eks/bootstrap\.sh[ \t]+([^\s<>|].*)`)
	p.nodeadm = regexp.MustCompile(command + `(?:/usr/bin/)?nodeadm +init\b`)
	p.windows = regexp.MustCompile(`(?im)^\s*&.*(?:EKSBootstrap).* -EKSClusterName\b`)
	p.exit = regexp.MustCompile(`(?i)(?:\A|\n)exit\b[ \w$]*\s*\z`)
	return p
})

// withoutComments returns text without the lines that start with #.
func withoutComments(text string) string {
	isComment := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), isComment), "\n")
}

// checkScript validates text that reaches cloud-init as a shell script.
func (r *review) checkScript(text string) {
	// AL2's cloud-init gives any script to a shell. AL2023's runs the file itself, unless its first line names another
	// of cloud-init's formats.
	if kind := typeByFirstLine(text); r.family.name == al2023.name && !strings.HasPrefix(text, "#!") &&
		(kind == "" || kind == shellType) && strings.TrimSpace(text) != "" {
		r.warnf(warning.UserDataNotRun, userData, "has a script that does not start with a shebang, so AL2023 never "+
			"runs it; make #!/bin/bash its very first line, with no space or empty line before it")
	}
	if strings.Contains(text, "\r\n") && !r.release.In(releases.RemovesCR) {
		r.warnf(warning.UserDataNotRun, userData,
			"has a script with CRLF line endings, which the node cannot run; save it with LF")
	}
	r.checkCommands(text)
}

// checkCommands validates what a script does, whichever way the node runs it.
func (r *review) checkCommands(script string) {
	commands := strings.NewReplacer("\\\r\n", "", "\\\n", "", "\r", "").Replace(withoutComments(script))
	r.checkTemplate(commands)
	callsBootstrap := strings.Contains(commands, "bootstrap.sh") && scriptPatterns().bootstrap.MatchString(commands)
	switch {
	case callsBootstrap && r.family.name == al2023.name:
		r.warnf(warning.UserDataClash, userData, "calls /etc/eks/bootstrap.sh, which fails on AL2023, so its "+
			"arguments have no effect; remove the call, and put the settings in %s or in a NodeConfig", r.kubeletKey())
	case callsBootstrap && (r.family.name == al2.name || r.family.name == ubuntu):
		r.warnf(warning.UserDataClash, userData, "calls /etc/eks/bootstrap.sh before Karpenter's own call, so the "+
			"node joins without the pool's labels and taints; remove the call, or use amiFamily: Custom")
	case callsBootstrap:
		r.checkBootstrapArguments(scriptPatterns().bootstrap.FindStringSubmatch(commands)[1])
	case r.family.name == al2023.name && strings.Contains(commands, "nodeadm") &&
		scriptPatterns().nodeadm.MatchString(commands):
		r.warnf(warning.UserDataClash, userData, "calls nodeadm init, which AL2023 also runs by itself with "+
			"Karpenter's NodeConfig; remove the call, and put the settings in a NodeConfig part")
	}
}

// checkBootstrapArguments validates the call of bootstrap.sh with which a node of the family Custom joins.
func (r *review) checkBootstrapArguments(arguments string) {
	name, _, _ := strings.Cut(strings.NewReplacer("\t", " ", ";", " ", `"`, "", "'", "").Replace(arguments), " ")
	if r.cluster != "" && name != r.cluster && name != "" && name[0] != '-' && !strings.ContainsAny(name, computed) {
		r.refusedf(false, "calls bootstrap.sh for the cluster %s, so the node does not join this one; write %s",
			name, r.cluster)
	}
	r.checkFlags(arguments)
}

// checkPowerShell validates the commands that Karpenter puts before its own, in one script.
func (r *review) checkPowerShell() {
	commands := withoutComments(r.userData)
	r.checkTemplate(commands)
	if scriptPatterns().windows.MatchString(commands) {
		r.warnf(warning.UserDataClash, userData, "calls Start-EKSBootstrap.ps1 before Karpenter's own call, so the "+
			"node joins without the pool's labels and taints; remove the call, or use amiFamily: Custom")
	} else if scriptPatterns().exit.MatchString(commands) {
		r.warnf(warning.UserDataClash, userData, "ends with exit, so the commands that Karpenter appends to join the "+
			"cluster never run; remove that line")
	}
}
