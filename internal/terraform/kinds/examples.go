package kinds

import (
	"cmp"
	"reflect"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/internal/terraform/fields"
)

// This file has the values that a module's README shows.

// ExampleCluster and ExampleRegion are the cluster of the README's usage, on AWS.
const (
	ExampleCluster = "my-cluster"
	ExampleRegion  = "eu-west-1"
)

// examples maps the key of a list or a map to a valid value.
var examples = map[string]string{
	"budgets": `[
  { nodes = "10%" },
  { nodes = "0", reasons = ["Drifted"], schedule = "0 9 * * mon-fri", duration = "8h" },
]`,
	"taints":        `[{ key = "example.com/team", value = "batch", effect = "NoSchedule" }]`,
	"startupTaints": `[{ key = "example.com/starting", effect = "NoSchedule" }]`,
	"requirements":  `[{ key = "kubernetes.io/arch", operator = "In", values = ["amd64"] }]`,
	"limits":        `{ cpu = 100, memory = "400Gi" }`,
	"requests":      `{ cpu = 1, memory = "1Gi" }`,
	"resources":     `{ requests = { cpu = 1, memory = "1Gi" }, limits = { memory = "1Gi" } }`,
	"labels":        `{ "example.com/team" = "batch" }`,
	"annotations":   `{ "example.com/owner" = "batch" }`,

	"kubeReserved":   `{ cpu = "200m", memory = "500Mi" }`,
	"systemReserved": `{ cpu = "100m", memory = "100Mi" }`,
	"evictionHard":   `{ "memory.available" = "5%" }`,

	"blockDeviceMappings": `[{ deviceName = "/dev/xvda", ebs = { volumeSize = "100Gi", volumeType = "gp3", ` +
		`encrypted = true } }]`,
	"networkInterfaces":                `[{ networkCardIndex = 0, deviceIndex = 0, interfaceType = "interface" }]`,
	"amiSelectorTerms":                 `[{ id = "ami-0123456789abcdef0" }]`,
	"subnetSelectorTerms":              `[{ tags = { "karpenter.sh/discovery" = "my-cluster" } }]`,
	"securityGroupSelectorTerms":       `[{ id = "sg-0123456789abcdef0" }]`,
	"capacityReservationSelectorTerms": `[{ id = "cr-0123456789abcdef0" }]`,
	"imageSelectorTerms":               `[{ id = "m-0123456789abcdef0" }]`,
	"vSwitchSelectorTerms":             `[{ id = "vsw-0123456789abcdef0" }]`,
}

const (
	exampleAccount = "111122223333"
	exampleGUID    = "01234567-89ab-cdef-0123-456789abcdef"
	exampleGroup   = "/subscriptions/" + exampleGUID + "/resourceGroups/my-group/providers/"
	exampleACK     = "c0123456789abcdef0123456789abcdef"
	exampleIssuer  = "oidc.eks." + ExampleRegion + ".amazonaws.com/id/0123456789ABCDEF0123456789ABCDEF"
)

// exampleTexts has valid text for the validate tags whose own words give no example. A name with a dot is a key.
var exampleTexts = []struct{ names, text string }{
	{"clustername aksname", ExampleCluster},
	{"region", ExampleRegion},
	{"clusterarn", "arn:aws:eks:" + ExampleRegion + ":" + exampleAccount + ":cluster/" + ExampleCluster},
	{"oidcproviderarn", "arn:aws:iam::" + exampleAccount + ":oidc-provider/" + exampleIssuer},
	{"issuer", "https://" + exampleIssuer},
	{"policyarn policyarns", "arn:aws:iam::" + exampleAccount + ":policy/my-policy"},
	{"rolearn rolepatterns awsprincipals", "arn:aws:iam::" + exampleAccount + ":role/my-role"},
	{"keyarns queuekeyarn", "arn:aws:kms:" + ExampleRegion + ":" + exampleAccount + ":key/" + exampleGUID},
	{"queuearn", "arn:aws:sqs:" + ExampleRegion + ":" + exampleAccount + ":my-queue"},
	{"parameterarns resources", "arn:aws:ssm:" + ExampleRegion + ":" + exampleAccount + ":parameter/my-ami"},
	{"account", exampleAccount},
	{"alias", "al2023@latest"},
	{".volumeSize .memory .ephemeral-storage", "100Gi"},
	{"addresses", "10.100.0.10"},
	{"certificate", "BASE64+OF+THE+CERTIFICATE+IN+PEM"},
	{"imagedigest", "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"},
	{"budgetnodes", "1"},
	{"schedule", "0 9 * * mon-fri"},
	{"apiserver", "https://api.example.com:443"},
	{"aksissuer issuerurl", "https://issuer.example.com/"},
	{"resourcegroup", "my-group"},
	{"identityid", exampleGroup + "Microsoft.ManagedIdentity/userAssignedIdentities/my-kubelet"},
	{"azuresubnetid", exampleGroup + "Microsoft.Network/virtualNetworks/my-network/subnets/nodes"},
	{"sshpublickey", "ssh-ed25519 YOUR-KEY"},
	{"ackid", exampleACK},
	{"rrsaproviderarn", "acs:ram::" + exampleAccount + ":oidc-provider/ack-rrsa-" + exampleACK},
}

// exampleOf returns the source of a value for a field that is not in examples.
func exampleOf(u fields.Use) string {
	switch t := fields.Plain(u.Type); {
	case t.Kind() == reflect.Bool:
		return "true"
	case t.Kind() == reflect.Int || t.Kind() == reflect.Float64:
		shape := shapeOfUse(u, false)
		if least, _ := strconv.Atoi(shape.Min); least > 2 || shape.Max == "1" {
			return cmp.Or(shape.Min, shape.Max)
		}
		return "2"
	case t.Kind() == reflect.String:
		text := exampleText(u)
		if number, err := strconv.Atoi(text); err == nil && number <= 1000 { // the variable may have the type number
			return text
		}
		return strconv.Quote(text)
	case t == reflect.TypeFor[[]string]():
		return textList([]string{exampleText(u)})
	case t.Kind() == reflect.Slice:
		return "[]"
	}
	return "{}"
}

func exampleText(u fields.Use) string {
	for _, e := range exampleTexts {
		for name := range strings.FieldsSeq(e.names) {
			if name == ruleName(u) || name == "."+u.Path[len(u.Path)-1] {
				return e.text
			}
		}
	}
	shape := shapeOfUse(u, false)
	if r, isRequirement := requirementOf(u); isRequirement {
		if shape.OneOf = knownValues(r.Key); isBound(r) {
			return "2"
		}
	}
	if _, example, found := strings.Cut(shape.Words, "such as "); found {
		return strings.TrimRight(strings.Fields(example)[0], ",;")
	}
	if len(shape.OneOf) > 0 {
		return shape.OneOf[0]
	}
	return "example"
}
