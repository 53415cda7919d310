package nodeclass_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
)

const (
	ignored, notRun    = "user-data-ignored", "user-data-not-run"
	clash, placeholder = "user-data-clash", "class-placeholder"

	script     = "#!/bin/bash\ntrue\n"
	nodeConfig = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\n"
)

func with(class, userData string) string { return fmt.Sprintf("%s, userData: %q", class, userData) }

// inPart returns multipart user data with one part. headers is its content type, and may go on with more lines.
func inPart(headers, body string) string {
	return "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: " + headers + "\n\n" +
		body + "\n--B--\n"
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestBottlerocketSettings(t *testing.T) {
	const class = "amiFamily: Bottlerocket, " + ownImage
	const raid = class + ", instanceStorePolicy: RAID0"
	const store = "[settings.bootstrap-commands.disks]\ncommands = [['apiclient', 'ephemeral-storage', 'init']]\n"
	kubernetes := func(lines string) string { return with(class, "[settings.kubernetes]\n"+lines) }
	assertVerdicts(t, []verdict{
		{"", kubernetes("image-gc-low-threshold-percent = 70"), refused, "must be text"},
		{"0.27.1", kubernetes("image-gc-low-threshold-percent = 70"), refused, "must be text"},
		{"0.27.0", kubernetes("image-gc-low-threshold-percent = 70"), accepted, ""},
		{"0.27.0", kubernetes("image-gc-low-threshold-percent = '70'"), refused, "a whole number"},
		{"", kubernetes("cluster-dns-ip = ['10.0.0.10']"), refused, "cluster-dns-ip"},
		{"", kubernetes("max-pods = '1'\nevent-qps = 1.0"), refused, "It also sets settings.kubernetes.max-pods"},
		{"", kubernetes("node-taints = {a = 'b:NoSchedule'}"), refused, "must be a list"},
		{"", kubernetes("max-pod = 20"), ignored, "did you mean max-pods?"},
		{"1.8.8", kubernetes("log-level = 'high'"), ignored, "drops before 1.9"},
		{"1.9.0", kubernetes("log-level = 2"), accepted, ""},

		{"", kubernetes("cluster-name = 'other'"), ignored, "cluster-name"},
		{"", kubernetes("cluster-dns-ip = '169.254.20.10'"), ignored, "kubelet.clusterDNS"},
		{"0.27.8", kubernetes("node-labels = {a = 'b'}"), ignored, "node-labels"},
		{"0.28.0", kubernetes("node-labels = {a = 'b'}"), accepted, ""},
		{"", kubernetes("max-pods = 40") + ", kubelet: {maxPods: 20}", ignored, "kubelet.maxPods"},
		{"", kubernetes("max-pods = 40") + ", kubelet: {maxPods: 40}", accepted, ""},
		{"", kubernetes("kube-reserved = {cpu = '1'}") + ", kubelet: {kubeReserved: {pid: 9}}", ignored, "reserved"},
		{"", kubernetes("kube-reserved = {cpu = '1'}") + ", kubelet: {systemReserved: {cpu: 2}}", accepted, ""},

		{"", with(class, "[settings.kubernets]\nmax-pods = 1"), ignored, "did you mean kubernetes?"},
		{"", with(class, "[settings]\nmax-pods = 1"), ignored, "[settings.kubernetes]"},
		{"", with(class, "[settings.kernel.sysctl]\n'vm.swappiness' = 1"), refused, "vm.swappiness"},
		{"", with(class, "[settings.kernel.sysctl]\nvm.swappiness = '1'"), refused, "whole key"},
		{"", with(class, "[settings.host-containers.admin]\nenabled = true"), accepted, ""},

		{"", with(class, store+"mode = 'always'"), accepted, ""},
		{"", with(raid, store+"mode = 'always'"), clash, "ephemeral-storage"},
		{"", with(raid, store+"mode = 'off'"), accepted, ""},
		{"1.1.0", with(class, store), refused, "no valid mode"},
		{"1.0.14", with(class, store), accepted, ""},

		{"", with(class, "[settings.ntp]\ntime-servers = ['${ZONE}.example.com']"), placeholder, "${ZONE}"},
		{"", kubernetes("node-labels = {team = '{{ .Values.team }}'}"), placeholder, ".Values.team"},
		{"", kubernetes("cluster-domain = '<cluster-domain>'"), placeholder, "<cluster-domain>"},
		{"", with(class, "# for ${CLUSTER_NAME}\n[settings]\nmotd = 'It costs $5 <now>'"), accepted, ""},
	})
}

func TestNodeConfigs(t *testing.T) {
	const kind = "application/node.eks.aws"
	spec := func(fields string) string { return with(al2023, nodeConfig+"spec: "+fields) }
	kubelet := func(fields string) string { return spec("{kubelet: {config: {" + fields + "}}}") }
	const cluster = nodeConfig + "spec: {cluster: {name: other}}"
	assertVerdicts(t, []verdict{
		{"", with(al2023, inPart(kind, nodeConfig+"spec: [")), refused, "not valid YAML"},
		{"", with(al2023, inPart(kind, "kind: NodeConfig")), refused, "apiVersion"},
		{"", with(al2023, inPart(kind, script)), refused, "apiVersion"},
		{"", with(al2023, strings.Replace(nodeConfig, "v1alpha1", "v1", 1)), refused, "node.eks.aws/v1alpha1"},
		{"", with(al2023, "#!/bin/bash\n{ date; }\ntrue\n"), refused, "also a valid YAML mapping"},
		{"", with(al2023, "# nothing yet\n"), refused, "only comments"},
		{"", with(al2023, inPart(kind, encoded(nodeConfig))), accepted, ""},
		{"", with(al2023, "---\n"+nodeConfig+"---\n"), accepted, ""},
		{"", with(al2023, nodeConfig+"---\n"+nodeConfig), ignored, "second YAML document"},
		{"", with(al2023, inPart("application/yaml", nodeConfig)), notRun, kind},
		{"", with(al2, inPart(kind, nodeConfig)), notRun, "AL2 does not read"},

		{"", spec("{kubelet: {flags: --v=2}}"), refused, "must be a list"},
		{"", spec("{containerd: {config: '[plugins'}}"), refused, "not TOML"},
		{"", spec("{cluster: {certificateAuthority: <CA>}}"), refused, "not base64"},
		{"", spec("{kubelet: {maxPods: 20}}"), ignored, "spec.kubelet.maxPods"},
		{"", kubelet("shutdownGracePeriod: 30"), refused, "a duration"},
		{"", kubelet("registryPullQPS: '5'"), refused, "a whole number"},
		{"", kubelet("registryPullQps: 5"), ignored, "did you mean registryPullQPS?"},
		{"", kubelet("maxPods: 42, failSwapOn: no, memoryThrottlingFactor: 0.8, port: ~"), accepted, ""},

		{"", kubelet("maxPods: 42") + ", kubelet: {maxPods: 20}", ignored, "maxPods"},
		{"", kubelet("kubeReserved: {cpu: '1'}") + ", kubelet: {kubeReserved: {memory: 1Gi}}", accepted, ""},
		{"", kubelet("clusterDNS: [10.0.0.10]"), ignored, "kubelet.clusterDNS"},
		{"", kubelet("registerWithTaints: [{key: a, effect: NoSchedule}]"), clash, "pool's taints"},
		{"", spec("{kubelet: {flags: ['--register-with-taints=a:NoSchedule']}}"), clash, "pool's taints"},
		{"", spec("{kubelet: {flags: ['--max-pods=9']}}") + ", kubelet: {maxPods: 20}", clash, "--max-pods"},
		{"", spec("{instance: {localStorage: {strategy: Mount}}}") + ", instanceStorePolicy: RAID0", clash, "Mount"},
		{"", with(al2023, cluster), ignored, "spec.cluster.name"},
		{"0.37.8", with("amiFamily: AL2023, "+ownImage, cluster), accepted, ""},
		{"", spec("{kubelet: {flags: ['--node-labels=id=$(hostname -s)']}}"), placeholder, "$(hostname -s)"},
	})
}

func TestScriptsAndParts(t *testing.T) {
	const shell, inBase64 = "text/x-shellscript", "text/x-shellscript\nContent-Transfer-Encoding: base64"
	const oldAL2 = "amiFamily: AL2, " + ownImage
	const typeFirst = "Content-Type: multipart/mixed; boundary=B\n\n--B\n\n" + script + "--B--"
	crlf := inPart(shell, strings.ReplaceAll(script, "\n", "\r\n"))
	assertVerdicts(t, []verdict{
		{"", with(al2023, "dnf install -y jq"), notRun, "shebang"},
		{"", with(al2023, inPart(shell, "\n"+script)), notRun, "shebang"},
		{"", with(al2, inPart(shell, "yum install -y jq")), accepted, ""},
		{"", with(al2023, crlf), accepted, ""},
		{"", with(al2023, "#!/bin/bash\r\ntrue\r\n"), refused, "CRLF line endings"},
		{"0.26.0", with(oldAL2, "#!/bin/bash\ntrue\n"), accepted, ""},
		{"0.25.0", with(oldAL2, "#!/bin/bash\ntrue\n"), refused, "needs Karpenter 0.26"},
		{"", with(al2, "#!/bin/bash\rtrue\r"), refused, "CR line endings"},
		{"0.25.0", with(oldAL2, crlf), notRun, "CRLF"},
		{"0.25.0", with(oldAL2, script), refused, "needs Karpenter 0.26"},
		{"0.30.0", with(oldAL2, typeFirst), notRun, "MIME-Version"},
		{"0.31.0", with(oldAL2, typeFirst), accepted, ""},

		{"", with(al2023, inPart("text/x-shell-script", script)), notRun, "did you mean text/x-shellscript?"},
		{"", with(al2023, inPart("text/plain", script)), accepted, ""},
		{"", with(al2023, inPart("text/plain", "true")), notRun, "text/plain"},
		{"", with(al2023, inPart(shell+"; charset", script)), refused, "malformed Content-Type"},
		{"", with(al2023, inPart("text/cloud-config", "packages: [jq")), notRun, "not valid YAML"},
		{"", with(al2023, inPart("text/cloud-config", script+"true")), notRun, "must be a mapping"},
		{"", with(al2023, inPart("text/cloud-config", "runcmd: ['echo ${HOME}']")), accepted, ""},
		{"", with(al2023, inPart("text/cloud-boothook", script)), accepted, ""},
		{"", with(al2023, inPart(inBase64, encoded(script))), notRun, "Content-Transfer-Encoding"},
		{"", with(al2, inPart(inBase64, encoded(script))), accepted, ""},
		{"", with(al2, inPart(inBase64, script)), notRun, "not base64"},
		{"", with(al2, encoded(script)), notRun, "base64"},
		{"", with(al2, script+strings.Repeat("true\n", 3000)), "user-data-size", "16384"},

		{"", with(al2023, script+"/etc/eks/bootstrap.sh prod"), clash, "fails on AL2023"},
		{"", with(al2, script+"sudo /etc/eks/bootstrap.sh prod"), clash, "before Karpenter's own call"},
		{"", with(al2, script+"sed -i s/a/b/ /etc/eks/bootstrap.sh\n# /etc/eks/bootstrap.sh prod"), accepted, ""},
		{"", with(al2023, script+"nodeadm init"), clash, "nodeadm init"},
		{"", with(windows, "& $EKSBootstrapScriptFile -EKSClusterName prod"), clash, "Start-EKSBootstrap.ps1"},
		{"", with(windows, "Set-TimeZone -Id UTC\nexit 0\n"), clash, "ends with exit"},
		{"", with(windows, "if (-not ${env:TEMP}) {\n  exit 1\n}\n"), accepted, ""},

		{"", with(al2023, script+"echo ${var.name}"), placeholder, "${var.name}"},
		{"", with(al2023, script+"echo ${HOME} $REGION '{{ .x }}'"), accepted, ""},
		{"", with(al2023, script+"echo ${CLUSTER_NAME}"), placeholder, "uses ${CLUSTER_NAME} but never sets it"},
		{"", with(al2023, script+"CLUSTER_NAME=prod\necho $CLUSTER_NAME"), accepted, ""},
		{"", with(al2023, script+". /etc/environment\necho $CLUSTER_NAME"), accepted, ""},
		{"", with(al2023, script+`echo ${CLUSTER_NAME:-prod} \$CLUSTER_ENDPOINT`), accepted, ""},
		{"", with(windows, "Write-Host $CLUSTER_NAME"), placeholder, "$CLUSTER_NAME"},
		{"", with(windows, "$CLUSTER_NAME = 'prod'\nWrite-Host $CLUSTER_NAME"), accepted, ""},
		{"", with(al2023, script+"echo '<your-cluster-name>'"), placeholder, "<your-cluster-name>"},
		{"", with(al2023, script+"echo '{{ cluster_name }}'"), placeholder, "{{ cluster_name }}"},
		{"", with(al2023, script+"echo '<clusterName>prod</clusterName>'"), accepted, ""},
		{"", with(al2023, inPart("text/cloud-boothook", "echo ${var.name}")), placeholder, "${var.name}"},
		{"", with(al2, inPart("text/cloud-boothook", "/etc/eks/bootstrap.sh prod")), clash, "own call"},

		{"", with(al2, inPart(shell, "[settings.kubernetes]\nmax-pods = 1")), notRun, "TOML in part 1"},
		{"", with(al2, inPart(shell, "<powershell>\ndir\n</powershell>")), notRun, "PowerShell in part 1"},
		{"", with(al2, inPart(shell, script+"cat <<EOF\n[settings.a]\nEOF")), accepted, ""},
	})
}

func TestTheTaintOfTheFamilyCustom(t *testing.T) {
	const class, missing = "amiFamily: Custom, " + ownImage, "unregistered-taint"
	const taints = nodeConfig + "spec: {kubelet: {config: {registerWithTaints: "
	const inTOML = "[settings.kubernetes.node-taints]\n'karpenter.sh/unregistered' = [':NoExecute']"
	assertVerdicts(t, []verdict{
		{"", with(class, script), missing, "pods can land"},
		{"", class, missing, "amiFamily"},
		{"1.0.8", with(class, script), missing, "never registers"},
		{"1.0.9", with(class, script), missing, "pods can land"},
		{"0.37.8", with(class, script), accepted, ""},
		{"", with(class, script+"# "+taint), missing, "karpenter.sh/unregistered"},
		{"", with(class, script+strings.Replace(taint, "NoExecute", "NoSchedule", 1)), missing, "NoExecute"},
		{
			"", with(class, script+"join --register-with-taints=karpenter.sh/unregistered:NoSchedule,a=b:NoExecute"),
			missing, "does not register the taint",
		},
		{"", with(class, script+"KEY=karpenter.sh/unregistered\njoin $KEY=true:NoExecute"), accepted, ""},
		{"", with(class, taints+"[{effect: NoExecute, key: karpenter.sh/unregistered}]}}}"), accepted, ""},
		{
			"", with(class, taints+"[{key: karpenter.sh/unregistered}, {key: a, effect: NoExecute}]}}}"),
			missing, "registerWithTaints",
		},
		{"", with(class, "[settings]\nmotd = 'a'"), missing, "[settings.kubernetes.node-taints]"},
		{"", with(class, inTOML), accepted, ""},
		{"", with(class, inPart("text/x-shellscript", encoded(script+taint))), accepted, ""},
		{"", class + ", userData: {expr: var.script}", accepted, ""},
		{"", with(class, "kind: NodeConfig\nspec: {kubelet: {flags: ['"+taint+"']}}"), notRun, "apiVersion"},
	})
}
