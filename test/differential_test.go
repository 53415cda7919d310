package test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/release"
)

// extraChecks finds, by its row in the manual, each error for what the CRDs would take.
var extraChecks = map[string]string{
	"Node class":   `there is no node class|nodeClassRef\.(group|kind): is "`,
	"Role":         `(role|instanceProfile): (takes a name|.* is not allowed: IAM|\d+ characters)|needs a role for its nodes`,
	"Placeholders": `a leftover shell variable`,
	"Zones":        `is not a zone of`,
	"Label values": `values\[\d+\]: .* is not (one of|a label's value)|(arch|os|capacity-type): .* is not one of|needs one whole number|minValues: is \d+, but`,
	"Label keys":   `(labels|annotations|limits)\..*is not a label's key`,
	"Taints":       `already has a taint|is not a taint's value|key: .* is not a label's key`,
	"Times":        `is not a schedule|is not a duration with a unit|evictionSoftGracePeriod\..* is not a duration`,
	"Quantities":   `is not a quantity|volumeSize: .* is not a whole number|(iops|throughput): expected a whole number above 0|is too high: the most allowed is 2147483647`,
	"Selectors":    `must stand alone in its term|selects nothing|ID such as|alias: .* is not FAMILY@VERSION|capacityReservationSelectorTerms: is empty`,
	"User data":    `userData: is `,
	"Tags":         `tags\..*(AWS reserves the prefix|AWS allows)`,
	"DNS":          `clusterDNS\[\d+\]: .* is (not an IP address|listed twice)`,
	"Empty text":   `: is empty; give a value`,
}

func TestGenhclAndTheNewestCRDsAgreeOnMutatedSpecs(t *testing.T) {
	t.Parallel()
	const mutants = 2000
	server, minors := newAPIServer(t), release.Minors()
	newest := minors[len(minors)-1]
	server.serve(newest)
	manual, seeds := string(readFile(t, "../docs/node-pools.md")), readFile(t, "testdata/specs.yaml")
	var listed []*regexp.Regexp
	for row, pattern := range extraChecks {
		assert.Contains(t, manual, "\n| "+row+" |")
		listed = append(listed, regexp.MustCompile(pattern))
	}
	isListed := func(line string) bool {
		return slices.ContainsFunc(listed, func(check *regexp.Regexp) bool { return check.MatchString(line) })
	}

	random, originals := rand.New(rand.NewPCG(2025, 1)), parseObjects(t, seeds)
	var bothTake, bothRefuse, onlyWeRefuse int
	for i := range len(originals) + mutants {
		original, change := parseObjects(t, asJSON(t, originals[i%len(originals)]))[0], "nothing"
		if i >= len(originals) {
			if change = mutate(random, original["spec"].(object)); random.IntN(4) == 0 {
				original = parseObjects(t, asJSON(t, original))[0] // so that repeated items share nothing
				change += "; " + mutate(random, original["spec"].(object))
			}
		}
		config := object{
			"cluster": object{"name": "prod", "region": "us-west-2"}, "karpenter": object{"version": newest},
			"controller":                        object{"passRoleArns": []string{rolePrefix + "*"}},
			sections[original["kind"].(string)]: object{"default": original["spec"]},
		}
		objects, said := manifests(t, string(asJSON(t, config)))
		switch {
		case len(objects) > 0:
			bothTake++
			assert.Empty(t, server.refusal(objects[len(objects)-1]), change)
			if server.refusal(original) == "" { // else genhcl has mended a spelling or a type
				assert.Empty(t, dropped(parseObjects(t, asJSON(t, config))[0], objects), change)
			}
		case server.refusal(original) != "":
			bothRefuse++
			require.GreaterOrEqual(t, i, len(originals), said)
			assert.Regexp(t, `\A(stdin:1:\d+: node(Pools|Classes)\.default.*\n)+\z`, said, change)
		default:
			onlyWeRefuse++
			for line := range strings.Lines(said) {
				assert.True(t, isListed(line), "%s\n%s", change, line)
			}
		}
	}
	t.Logf("both take %d, both refuse %d, only genhcl refuses %d", bothTake, bothRefuse, onlyWeRefuse)
	assert.Greater(t, min(bothTake, bothRefuse), mutants/5)
}
