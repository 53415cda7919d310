package judge

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	v1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"github.com/aws/karpenter-provider-aws/pkg/providers/amifamily/bootstrap"
	"github.com/aws/karpenter-provider-aws/pkg/providers/amifamily/bootstrap/mime"
	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/tf"
)

// userDataVerdict returns genhcl's warnings and error for a class with some user data, on the release in go.mod.
func userDataVerdict(alias, userData string) (warnings string, err error) {
	parts, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{Name: tf.Text("prod"), Region: tf.Text("eu-west-1")},
		Karpenter: infra.Karpenter{Version: "1.14.0"},
		NodeClasses: map[string]nodeclass.Spec{"default": {
			AMISelectorTerms: []nodeclass.AMITerm{{Alias: tf.Text(alias)}}, UserData: tf.Text(userData),
		}},
	})
	if err != nil {
		return "", err
	}
	for _, w := range parts.Warnings() {
		// Karpenter's code cannot judge what the node does with a value.
		if slices.Contains(w.Path, "userData") && w.Code != "user-data-invalid" {
			warnings += w.Message
		}
	}
	return warnings, nil
}

func userDataOptions(userData string) bootstrap.Options {
	return bootstrap.Options{
		ClusterName: "prod", ClusterEndpoint: "https://example.com", ClusterCIDR: new("10.100.0.0/16"),
		CABundle: new("Y2E="), CustomUserData: &userData, Labels: map[string]string{"pool": "default"},
		KubeletConfig: &v1.KubeletConfiguration{},
		Taints:        []corev1.Taint{{Key: "pool", Effect: corev1.TaintEffectNoSchedule}},
	}
}

func userDataOnNode(t *testing.T, b bootstrap.Bootstrapper) (string, error) {
	encoded, err := b.Script(t.Context())
	text, errDecode := base64.StdEncoding.DecodeString(encoded)
	require.NoError(t, errDecode)
	return string(text), err
}

// userDataKeys returns the dotted path of every field under one of Karpenter's TOML structs, and of an unknown key in
// each struct.
func userDataKeys(path string, of reflect.Type) []string {
	paths := []string{path}
	switch of.Kind() {
	case reflect.Pointer:
		return userDataKeys(path, of.Elem())
	case reflect.Map:
		return append(paths, userDataKeys(path+".mine", of.Elem())...)
	case reflect.Struct:
		for field := range of.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			paths = append(paths, userDataKeys(path+"."+key, field.Type)...)
		}
		return append(paths, path+".unknown")
	default:
		return paths
	}
}

func userDataSetting(t *testing.T, document, path string) (value any) {
	require.NoError(t, toml.Unmarshal([]byte(document), &value))
	for key := range strings.SplitSeq(path, ".") {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// Each key of Karpenter's structs gets a value of each type. genhcl must refuse what Karpenter cannot decode, and warn
// exactly when the value does not reach the node.
func TestBottlerocketSettingsAgreeWithKarpenter(t *testing.T) {
	paths := userDataKeys("settings", reflect.TypeFor[bootstrap.BottlerocketSettings]())
	counts := map[string]int{}
	for _, path := range append(paths, "settings.kubernetes.memory-manager-reserved-memory") {
		for _, value := range []string{
			"'once'", "7", "-7", "7.0", "true", "2026-07-14", "['a']", "[7]", "[['a']]",
			"{a = 'b'}", "{a = 7}", "{a = ['b']}",
		} {
			userData := path + " = " + value
			// genhcl also refuses a command with no mode, which Karpenter decodes and Bottlerocket refuses.
			const command = "settings.bootstrap-commands.mine."
			if strings.HasPrefix(path, command) && path != command+"mode" {
				userData += "\n" + command + "mode = 'once'"
			}
			warnings, err := userDataVerdict("bottlerocket@v1.46.0", userData)
			onNode, errKarpenter := userDataOnNode(t, bootstrap.Bottlerocket{Options: userDataOptions(userData)})
			switch {
			case errKarpenter != nil:
				counts["refused"]++
				require.Error(t, err, userData)
			case err != nil && !strings.Contains(err.Error(), "has no valid mode"):
				// The node refuses the value, so the value must reach the node.
				require.ErrorContains(t, err, "the node never joins", userData)
				assert.Equal(t, userDataSetting(t, userData, path), userDataSetting(t, onNode, path), userData)
			case err != nil:
				assert.Empty(t, userDataSetting(t, onNode, "settings.bootstrap-commands.mine.mode"), userData)
			case path == "settings.kubernetes.cluster-dns-ip":
				// Karpenter's resolver, which does not run here, replaces this value.
				assert.Contains(t, warnings, "replaces")
			default:
				written := path
				if strings.HasPrefix(value, "{") {
					written += ".a"
				}
				kept := reflect.DeepEqual(userDataSetting(t, userData, written), userDataSetting(t, onNode, written))
				counts[fmt.Sprint("kept ", kept)]++
				assert.Equal(t, kept, warnings == "", "%s: %s", userData, warnings)
			}
		}
	}
	t.Log(counts)
	assert.Greater(t, min(counts["refused"], counts["kept true"], counts["kept false"]), 40)
}

// None of these is a NodeConfig, so genhcl must refuse exactly those that Karpenter sends as one.
func TestAL2023ScriptsAgreeWithKarpenter(t *testing.T) {
	lines := []string{
		"", "# a: b", "true", "echo hello", `echo "a: b"`, "a: b", "a:", "  b: c", "- a", "---",
		"{ echo a; }", "[ -f a ]", "cat <<EOF", `"$X" y`, "*) ;;", "echo a # b: c", "\ttrue", "{ date; } >log",
	}
	counts := map[bool]int{}
	for _, first := range lines {
		for _, second := range lines {
			userData := "#!/bin/bash\n" + first + "\n" + second + "\n"
			onNode, err := userDataOnNode(t, bootstrap.Nodeadm{Options: userDataOptions(userData)})
			require.NoError(t, err)
			parts, err := mime.NewArchive(onNode)
			require.NoError(t, err)
			runs := parts[0].ContentType == mime.ContentTypeShellScript
			counts[runs]++
			_, err = userDataVerdict("al2023@v20260714", userData)
			assert.Equal(t, runs, err == nil, "%q: %v", userData, err)
		}
	}
	t.Log(counts)
	assert.Greater(t, min(counts[true], counts[false]), 40)
}

func TestLineEndingsAgreeWithKarpenter(t *testing.T) {
	const script = "#!/bin/bash\ntrue\n"
	for _, ending := range []string{"\n", "\r"} {
		userData := strings.ReplaceAll(script, "\n", ending)
		for alias, b := range map[string]bootstrap.Bootstrapper{
			"al2@v20250620":    bootstrap.EKS{Options: userDataOptions(userData)},
			"al2023@v20260714": bootstrap.Nodeadm{Options: userDataOptions(userData)},
		} {
			onNode, err := userDataOnNode(t, b)
			require.NoError(t, err)
			_, err = userDataVerdict(alias, userData)
			assert.Equal(t, strings.Contains(onNode, script), err == nil, "%s: %q", alias, userData)
		}
	}
}

func TestEncodedPartsAgreeWithKarpenter(t *testing.T) {
	const header = "Content-Transfer-Encoding: base64"
	userData := "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n" +
		"Content-Type: text/x-shellscript\n" + header + "\n\n" +
		base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\ntrue\n")) + "\n--B--\n"
	for alias, b := range map[string]bootstrap.Bootstrapper{
		"al2@v20250620":    bootstrap.EKS{Options: userDataOptions(userData)},
		"al2023@v20260714": bootstrap.Nodeadm{Options: userDataOptions(userData)},
	} {
		onNode, err := userDataOnNode(t, b)
		require.NoError(t, err)
		warnings, err := userDataVerdict(alias, userData)
		require.NoError(t, err)
		assert.Equal(t, strings.Contains(onNode, header), warnings == "", alias)
	}
}
