package nodeclass

import (
	"cmp"
	"encoding/base64"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

const refusesSettings = "so Bottlerocket refuses its settings and the node never joins"

var bootstrapModes = []string{"always", "once", "off"}

// checkNodeSettings validates the settings by the rules of Bottlerocket and its kubelet, not those of Karpenter.
func (r *review) checkNodeSettings(settings tf.Object) {
	for _, table := range settings {
		switch key := table.Key.String(); {
		case strings.EqualFold(key, "kubernetes"):
			kubernetes, _ := kubernetesSettings().respelled(table.Value).(tf.Object)
			r.checkKubernetesValues(kubernetes)
		case key == "host-containers" || key == "bootstrap-containers":
			r.checkContainers(key, table.Value)
		case key == "bootstrap-commands":
			r.checkCommandPlaceholders(bootstrapCommands().respelled(table.Value))
		case key == "kernel":
			for _, m := range sysctls().mismatches(values.Get(table.Value, "sysctl"), "settings.kernel.sysctl") {
				r.refusedf(true, "sets %s to a value that is not text, %s; put both the whole key and the value in "+
					`quotes, as in "vm.swappiness" = "10"`, m.dotted(), refusesSettings)
			}
		// Any very short key is close to one of the short names, such as aws or dns.
		case len(key) > len("aws") && !slices.Contains(bottlerocketTables, key):
			meant := check.DidYouMean(key, bottlerocketTables)
			if meant != "" || key == "kubelet" || kubernetesSettings().nested[key] != nil {
				r.warnf(warning.UserDataIgnored, userData, "sets settings.%s, which Bottlerocket does not have and "+
					"may refuse to boot with%s", key,
					cmp.Or(meant, "; the kubelet's settings go under [settings.kubernetes]"))
			}
		}
	}
	r.checkPlaceholders(values.Without(settings, "bootstrap-commands"), "settings")
}

// checkCommandPlaceholders leaves out each bootstrap command that passes its arguments to a shell.
func (r *review) checkCommandPlaceholders(table tf.Value) {
	isShell := func(word tf.Value) bool {
		return slices.Contains([]string{"sh", "bash", "-c"}, path.Base(values.Text(word)))
	}
	groups, _ := table.(tf.Object)
	for _, group := range groups {
		for at, command := range values.Find(group.Value, "commands.*") {
			if words, _ := command.(tf.Tuple); !slices.ContainsFunc(words, isShell) {
				name := "settings.bootstrap-commands." + group.Key.String()
				r.checkPlaceholders(command, name+"."+strings.Join(at, "."))
			}
		}
	}
}

func (r *review) checkContainers(kind string, table tf.Value) {
	for _, m := range containerSettings().nested[kind].mismatches(table, "settings", kind) {
		if m.want != "" {
			r.refusedf(true, "sets %s to a value of the wrong type, %s; it must be %s", m.dotted(), refusesSettings,
				m.wanted())
		}
	}
	for at, value := range leaves(table) {
		where, text := "settings."+kind+"."+strings.Join(at, "."), values.Text(value)
		switch {
		case len(at) != 2 || !isLiteral(text):
		case at[1] == "user-data":
			r.checkBase64(where, text)
		case at[1] == "mode" && !slices.Contains(bootstrapModes, text):
			r.refusedf(true, `sets %s to %s, %s; write "always", "once" or "off"`, where, text, refusesSettings)
		}
	}
}

func (r *review) checkBase64(where, text string) {
	// Go's decoder skips line breaks, and Bottlerocket's does not.
	if _, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=")); err != nil ||
		strings.Contains(text, "\n") {
		r.refusedf(true, "sets %s to text that is not base64 on one line, %s; encode it with base64 -w0",
			where, refusesSettings)
	}
}

// checkKubernetesValues validates the values in settings.kubernetes that reach the node.
func (r *review) checkKubernetesValues(table tf.Object) {
	const prefix = "settings.kubernetes."
	durations := []string{
		"cache-duration", "container-log-monitor-interval", "cpu-manager-reconcile-period", "shutdown-grace-period",
		"shutdown-grace-period-for-critical-pods",
	}
	table = slices.DeleteFunc(slices.Clone(table), func(field tf.Field) bool {
		key := field.Key.String()
		return r.family.name != custom &&
			(!r.release.In(releases.BottlerocketKeys[key]) || r.replacedSetting(key, field.Value) != "")
	})
	for at, value := range leaves(table) {
		where, text := prefix+strings.Join(at, "."), values.Text(value)
		_, errNumber := strconv.Atoi(text)
		switch last := at[len(at)-1]; {
		case at[0] == "node-labels":
			if _, isText := value.(tf.String); isText && len(at) == 2 && isLiteral(last+"="+text) {
				r.checkNodeLabel(prefix+at[0], last, text)
			}
		case !isLiteral(text):
		case at[0] == "static-pods" && last == "manifest":
			r.checkBase64(where, text)
		case slices.Contains(durations, last) && !aDuration.accepts(value):
			r.refusedf(true, "sets %s to %s, %s; it must be %s", where, text, refusesSettings, aDuration)
		case strings.HasPrefix(at[0], "image-gc-") && kubernetesSettings().nested[at[0]] != nil && errNumber != nil:
			r.refusedf(true, `sets %s to %s, %s; write only digits, as in "80"`, where, text, refusesSettings)
		}
	}
	r.checkKubeletValues(asKubeletSettings(table), func(field string) string {
		return prefix + cmp.Or(bottlerocketKubelet[field], "cpu-manager-policy")
	})
}

// asKubeletSettings returns settings.kubernetes with the names and types of a KubeletConfiguration. It leaves out
// max-pods, which Karpenter replaces.
func asKubeletSettings(table tf.Object) (settings tf.Object) {
	for name, key := range bottlerocketKubelet {
		value := values.Get(table, key)
		if number, err := strconv.Atoi(values.Text(value)); err == nil {
			value = tf.Number(number)
		}
		if name != "maxPods" {
			settings = values.Set(settings, name, value)
		}
	}
	return values.Set(settings, "cpuManagerPolicy", values.Get(table, "cpu-manager-policy"))
}
