package nodeclass_test

import (
	"strings"
	"testing"
)

const invalid = "user-data-invalid"

func inKubernetes(lines string) string { return with(bottlerocket, "[settings.kubernetes]\n"+lines) }

func inKubelet(fields string) string { return with(al2023, nodeConfig+"spec: {kubelet: {"+fields+"}}") }

func TestKubeletValuesInUserData(t *testing.T) {
	const high, low = "image-gc-high-threshold-percent = ", "\nimage-gc-low-threshold-percent = "
	const soft = "eviction-soft = {'memory.available' = '10%'}\n"
	config := func(fields string) string { return inKubelet("config: {" + fields + "}") }
	strategy := func(name string) string {
		return with(al2023, nodeConfig+"spec: {instance: {localStorage: {strategy: "+name+"}}}")
	}
	twice := inPart("application/node.eks.aws", nodeConfig+"spec: {kubelet: {config: {cpuManagerPolicy: a}}}\n"+
		"--B\nContent-Type: application/node.eks.aws\n\n"+nodeConfig)
	assertVerdicts(t, []verdict{
		{"", inKubernetes("log-level = -1"), refused, "a whole number from 0"},
		{"", inKubernetes(high + "'101'"), refused, "image-gc-high-threshold-percent"},
		{"", inKubernetes(high + "'80%'"), refused, "only digits"},
		{"", inKubernetes(high + "'60'" + low + "'70'"), refused, "must be above"},
		{"", inKubernetes(high + "'70'" + low + "'60'"), accepted, ""},
		{"", inKubernetes(high+"'101'") + ", kubelet: {imageGCHighThresholdPercent: 80}", ignored, "replaces"},
		{"", inKubernetes("eviction-hard = {'memory.availabel' = '5%'}"), refused, "eviction signal"},
		{"", inKubernetes("eviction-hard = {'memory.available' = '5.125%'}"), accepted, ""},
		{"", inKubernetes(soft), invalid, "needs a duration"},
		{"1.4.0", inKubernetes(soft), ignored, "drops before"},
		{"", inKubernetes(soft + "eviction-soft-grace-period = {'memory.available' = '1m'}"), accepted, ""},
		{"", inKubernetes("kube-reserved = {memory = '1GB'}"), refused, "kube-reserved.memory"},
		{"", inKubernetes("cpu-manager-policy = 'Static'"), invalid, "write static or none"},
		{"", inKubernetes("cpu-manager-policy = 'pinned'"), refused, "write static or none"},
		{"", inKubernetes("shutdown-grace-period = '30'"), refused, "a duration"},
		{"", inKubernetes("shutdown-grace-period = '30s'\ncpu-manager-policy = 'static'"), accepted, ""},

		{"", config("imageGCLowThresholdPercent: -1"), refused, "imageGCLowThresholdPercent"},
		{"", config("imageGCHighThresholdPercent: 60, imageGCLowThresholdPercent: 70"), refused, "must be above"},
		{"", config("systemReserved: {memory: 1GB}") + ", kubelet: {systemReserved: {cpu: 1}}", refused, "1GB"},
		{"", config("systemReserved: {memory: 1GB}") + ", kubelet: {systemReserved: {memory: 1Gi}}", ignored, ""},
		{"", config("evictionHard: {memory.available: 110%}"), refused, "110%"},
		{"", config("evictionHard: {containerfs.available: 5%}"), accepted, ""},
		{"", config("evictionSoftGracePeriod: {memory.available: 1m}"), accepted, ""},
		{"", config("evictionSoftGracePeriod: {memory.available: '60'}"), refused, "needs a unit"},
		{"", config("cpuManagerPolicy: Static"), refused, "write static or none"},
		{"", with(al2023, twice), invalid, "cpuManagerPolicy"},

		{"", strategy("RAID1"), refused, "RAID0, RAID10 or Mount"},
		{"", strategy("raid10"), accepted, ""},
		{"", inKubelet("flags: [v=2]"), refused, "write --v=2"},
		{"", inKubelet("flags: [--v, '2']"), accepted, ""},
		{"", inKubelet("flags: [--max-pods=50]"), clash, "kubelet.maxPods to 50"},
		{"", inKubelet("flags: [--max-pods=50]") + ", kubelet: {maxPods: 50}", accepted, ""},
	})
}

func TestLabelsInUserData(t *testing.T) {
	var verdicts []verdict
	for _, row := range [][3]string{
		{"team=a", accepted, ""},
		{"team=", accepted, ""},
		{"tier=web", accepted, ""},
		{"node.kubernetes.io/lifecycle=spot", accepted, ""},
		{"cluster.x-k8s.io/a=b", accepted, ""},
		{"karpenter.sh/do-not-sync-taints=true", accepted, ""},
		{"tier=db", ignored, "a pool's labels"},
		{"karpenter.sh/capacity-type=spot", ignored, "its own value"},
		{"topology.kubernetes.io/zone=a", ignored, "its own value"},
		{"node-role.kubernetes.io/worker=", refused, "may not give its node"},
		{"team=a/b", refused, "not a label's value"},
		{"a/b/c=d", refused, "not a label's key"},
	} {
		key, value, _ := strings.Cut(row[0], "=")
		verdicts = append(verdicts,
			verdict{"", inKubernetes("node-labels = {'" + key + "' = '" + value + "'}"), row[1], row[2]},
			verdict{"", inKubelet(`flags: ['--node-labels="a=b,` + row[0] + `"']`), row[1], row[2]})
	}
	assertVerdicts(t, verdicts)
}

func TestWhatBottlerocketItselfRefuses(t *testing.T) {
	table := func(name, lines string) string { return with(bottlerocket, "[settings."+name+"]\n"+lines) }
	command := func(words string) string {
		return table("bootstrap-commands.a", "Mode = 'once'\ncommands = [["+words+"]]")
	}
	assertVerdicts(t, []verdict{
		{"", table("kernal.sysctl", "a = '1'"), ignored, "did you mean kernel?"},
		{"", table("something-new", "a = 1"), accepted, ""},
		{"", table("host-containers.admin", "enabled = 'true'"), refused, "true or false"},
		{"", table("host-containers.admin", `user-data = '{"ssh": {}}'`), refused, "not base64"},
		{"", table("bootstrap-containers.a", "mode = 'Once'"), refused, `"once"`},
		{"", table("bootstrap-containers.a", "mode = 'once'\nsource = 'a'\nuser-data = 'aGk='"), accepted, ""},
		{"", table("kubernetes.static-pods.a", "manifest = 'kind: Pod'"), refused, "not base64"},
		{"", table("kubernetes.credential-providers.a", "Enabled = true\nCache-Duration = '1h'"), accepted, ""},
		{"", table("kubernetes.credential-providers.a", "Enabled = 'true'"), refused, "true or false"},
		{"", command("'apiclient', 'set', 'motd=${NAME}'"), placeholder, "${NAME}"},
		{"", command("'/bin/sh', '-c', 'echo ${NAME}'"), accepted, ""},
		{"", inKubernetes("cluster-domain = 1"), refused, "must be text, in quotes"},
		{"", inKubernetes("cluster-domain = ['a']\nevent-qps = 'a'"), refused, "must be text. It also"},
	})
}

func TestHowTheFamilyCustomJoins(t *testing.T) {
	const class = "amiFamily: Custom, " + ownImage
	join := func(name, flags string) string {
		return with(class, script+"/etc/eks/bootstrap.sh "+name+" \\\n  --kubelet-extra-args '"+taint+" "+flags+"'")
	}
	assertVerdicts(t, []verdict{
		{"", join("'prod'", "--node-labels=karpenter.sh/nodepool=default,id=$(cut -d, -f1 a)"), accepted, ""},
		{"", join(`"$NAME"`, "--max-pods=$PODS"), accepted, ""},
		{"", join("staging", ""), invalid, "the cluster staging"},
		{"", join("prod", "--max-pods=50"), clash, "--max-pods=50"},
		{"", join("prod", "--max-pods=50") + ", kubelet: {maxPods: 50}", accepted, ""},
		{"", join("prod", "--node-labels=node-role.kubernetes.io/a=b"), invalid, "may not give"},
		{"", with(class, strings.Replace(inPart("text/x-shellscript", script+taint), "=B", "=C", 1)), notRun, "--C"},
	})
}
