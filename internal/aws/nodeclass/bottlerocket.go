package nodeclass

import (
	"cmp"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/tf"
)

// checkBottlerocket validates Bottlerocket's user data. Karpenter decodes two of its tables into structs, changes them,
// and writes them again. It passes the other tables under [settings] to the node unread.
func (r *review) checkBottlerocket() {
	document, err := parseTOML(r.userData)
	if err != nil {
		r.failf(userData, "is not TOML, which the AMI family Bottlerocket takes: %v of the user data", err)
		return
	}
	settings, isTable := values.Get(document, "settings").(tf.Object)
	if len(document) > 1 || (len(document) == 1 && !isTable) {
		r.failf(userData, "has keys outside [settings], which Karpenter would drop")
		return
	}
	for _, table := range settings {
		switch key := table.Key.String(); {
		case strings.EqualFold(key, "kubernetes"):
			r.checkKubernetesTable(kubernetesSettings().respelled(table.Value))
		case key == "bootstrap-commands":
			r.checkBootstrapCommands(bootstrapCommands().respelled(table.Value))
		}
	}
	r.checkNodeSettings(settings)
}

// checkDecoded reports what Karpenter cannot decode from a value, or drops from it.
func (r *review) checkDecoded(t *fieldType, value tf.Value, path string) {
	for _, m := range t.mismatches(value, path) {
		switch {
		case m.want != "":
			r.failf(userData, "sets %s to a value that Karpenter cannot decode, so it launches no node; it must be %s",
				m.dotted(), m.wanted())
		case r.release.Known():
			r.warnf(warning.UserDataIgnored, userData, "sets %s, which Karpenter does not know and drops%s", m.dotted(),
				cmp.Or(m.didYouMean, "; remove it, or set it with apiclient in a bootstrap command or container"))
		}
	}
}

func (r *review) checkKubernetesTable(value tf.Value) {
	const path = "settings.kubernetes"
	table, isTable := value.(tf.Object)
	if !isTable {
		r.checkDecoded(kubernetesSettings(), value, path)
	}
	for _, field := range table {
		key := field.Key.String()
		switch span := releases.BottlerocketKeys[key]; {
		case !r.release.In(span):
			r.warnf(warning.UserDataIgnored, userData, "sets %s.%s, which Karpenter drops before %s; "+
				"remove it, or upgrade", path, key, span.Since)
		case strings.HasPrefix(key, "image-gc-") && kubernetesSettings().nested[key] != nil &&
			r.release.In(releases.BottlerocketNumericGC):
			r.checkDecoded(&fieldType{want: anInteger}, field.Value, path+"."+key)
		default:
			r.checkDecoded(kubernetesSettings(), tf.Object{}.With(key, field.Value), path)
		}
		if instead := r.replacedSetting(key, field.Value); instead != "" {
			r.warnf(warning.UserDataIgnored, userData, "sets %s.%s, which Karpenter replaces; %s", path, key, instead)
		}
	}
}

// replacedSetting returns what to do instead of setting a key of settings.kubernetes, or "" if the node gets the value.
func (r *review) replacedSetting(key string, value tf.Value) (instead string) {
	if table, isTable := value.(tf.Object); isTable && len(table) == 0 {
		return ""
	}
	for _, field := range r.kubelet() {
		if name := field.Key.String(); bottlerocketKubelet[name] == key {
			// Karpenter replaces a table whole.
			for path, leaf := range leaves(value) {
				if !sameScalar(leaf, values.Get(field.Value, path...)) {
					return "move the value to " + r.kubeletKey() + "." + name
				}
			}
			return ""
		}
	}
	switch {
	case key == "cluster-name" || key == "api-server" || key == "cluster-certificate":
		return "remove it"
	case key == "node-taints":
		return "set the pool's taints instead"
	case key == "node-labels" && !r.release.In(releases.BottlerocketMergesLabels):
		return "set the pool's labels instead"
	case key == "cluster-dns-ip" && r.release.In(releases.DefaultClusterDNS):
		return "set " + r.kubeletKey() + ".clusterDNS instead"
	}
	return ""
}

func (r *review) checkBootstrapCommands(value tf.Value) {
	const path, karpenters = "settings.bootstrap-commands", "000-mount-instance-storage"
	if !r.release.In(releases.BottlerocketCommands) {
		return
	}
	r.checkDecoded(bootstrapCommands(), value, path)
	commands, _ := value.(tf.Object)
	for _, command := range commands {
		name, mode := command.Key.String(), values.Text(values.Get(command.Value, "mode"))
		usesStore := name == karpenters
		for _, word := range leaves(values.Get(command.Value, "commands")) {
			usesStore = usesStore || (values.Text(word) == "ephemeral-storage" && mode != "off")
		}
		raid := r.spec.InstanceStorePolicy != ""
		if usesStore && raid {
			r.warnf(warning.UserDataClash, userData, "sets up ephemeral-storage in %s.%s, and with "+
				"instanceStorePolicy Karpenter adds its own commands for the same disks, so the node may fail to "+
				"boot; remove yours", path, name)
		}
		// Karpenter writes a mode that is left out as "", which is no mode of Bottlerocket's either.
		if !slices.Contains(bootstrapModes, mode) && (name != karpenters || !raid) {
			r.failf(userData, "has no valid mode in %s.%s, so Bottlerocket refuses its settings and the node never "+
				`joins; set mode to "always", "once" or "off"`, path, name)
		}
	}
}
