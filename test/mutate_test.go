//go:build e2e

package test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// The values that a mutation can insert: values at and beyond each limit, and values that belong in other fields.
var (
	otherTexts = append(strings.Fields(`a A_b -a a- a/b a/b/c Example.com/a 0 1 -1 +1 007 1.5 1e3 1e
		99999999999999999999 5% 100% 101% 10.55% 10.555% % 0s 90s 1h30m 30m1h 1h0s 1d 1.5h 500ms 99999999h Never
		never 100m -100m .5 1Ki 1K 0Gi 1Gi 59000Gi 59001Gi 64000G 64001G 17Ti 18Ti 58Ti 59Ti 64T 65T Ti 10Mi @daily
		@often In NotIn Exists DoesNotExist Gt Lt Gte Lte Equals NoSchedule NoExecute PreferNoSchedule Drifted Empty
		Underutilized Expired WhenEmpty WhenUnderutilized WhenEmptyOrUnderutilized Balanced AL2 AL2023 Bottlerocket
		Custom Ubuntu Windows2022 RAID0 RAID1 gp2 gp4 enabled optional open targeted interface efa-only efa spot
		ondemand us-west-2b eu-west-1a al2@latest al2023@ al2023@latest bottlerocket@v1.20.4 windows2022@latest
		windows2022@v1 ubuntu@latest al2023@v2026071420240807202408072 ami-0b ami-X subnet-0b my-subnet-0b sg-0b
		cr-0b pg-0b snap-0b 123456789012 12345 arn:aws:iam::123456789012:role/a ${CLUSTER_NAME} 10.0.0.300 é`),
		"", " ", "two words", "* * * * *", "61 * * * *", "* * * *", "@every 1h", "[settings]\na = 1",
		"MIME-Version: 1.0", strings.Repeat("a", 63), strings.Repeat("a", 64))
	otherNumbers = []any{
		-1, 0, 1, 2, 3, 29, 30, 50, 51, 59, 60, 61, 64, 65, 80, 85, 99, 100, 101, 180, 181, 300, 301,
		432000, 432001, 1<<31 - 1, 1 << 31, 1.5,
	}
	otherKeys = append(strings.Fields(`cpu memory pid nodes gpu memory.available nodefs.available disk.available
		a/b/c -a aws:a kubernetes.io/hostname kubernetes.io/arch kubernetes.io/mine node.kubernetes.io/mine
		k8s.io/mine karpenter.sh/nodepool karpenter.sh/mine my.karpenter.sh karpenter.k8s.aws/instance-size
		karpenter.k8s.aws/mine karpenter.sh/nodeclaim karpenter.k8s.aws/ec2nodeclass karpenter.sh/managed-by
		eks:eks-cluster-name kubernetes.io/cluster/a unknown`), "")
	// insertedFields are valid on their own, but may conflict with the other fields of the object they are added to.
	insertedFields = object{
		"id": "subnet-0c", "name": "a", "tags": object{"a": "b"}, "alias": "al2@latest", "owner": "self",
		"ownerID": "123456789012", "role": "a",
		"instanceProfile": "a", "weight": 1, "replicas": 1, "rootVolume": true, "schedule": "@daily", "duration": "1h",
		"minValues": 3,
		"values":    []any{"1"}, "volumeInitializationRate": 100,
	}
)

// vocabulary contains one cloud's own values and keys for mutations, separated by spaces.
type vocabulary struct{ texts, keys string }

// location is a value inside a spec, with a function that replaces it. Setting nil removes the value.
type location struct {
	path  string
	value any
	set   func(any)
}

func locationsIn(value any, path string, set func(any)) []location {
	locations := []location{{path, value, set}}
	switch value := value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			locations = append(locations, locationsIn(value[key], path+"."+key, func(v any) {
				value[key] = v
				if v == nil {
					delete(value, key)
				}
			})...)
		}
	case []any:
		for i, item := range value {
			locations = append(locations, locationsIn(item, fmt.Sprintf("%s[%d]", path, i), func(v any) {
				value[i] = v
				if v == nil {
					set(slices.Delete(value, i, i+1))
				}
			})...)
		}
	}
	return locations
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// mutate makes one random change to a spec, and returns a description of it. If the cloud has its own vocabulary, half
// of the changes use it.
func mutate(random *rand.Rand, spec object, own vocabulary) string {
	otherTexts, otherKeys := otherTexts, otherKeys
	if own.texts != "" && random.IntN(2) == 0 {
		otherTexts, otherKeys = strings.Fields(own.texts), strings.Fields(own.keys)
	}
	where := pick(random, locationsIn(spec, "", func(any) {}))
	var changed any
	switch value := where.value.(type) {
	case object:
		key := pick(random, otherKeys)
		value[key] = pick(random, []string{"1", "5%", "1m"})
		switch random.IntN(4) {
		case 0:
			delete(value, key)
			key = pick(random, slices.Sorted(maps.Keys(insertedFields)))
			value[key] = insertedFields[key]
		case 1:
			where.set(object{})
			return where.path + " emptied"
		}
		return fmt.Sprintf("%s gets %q: %v", where.path, key, value[key])
	case []any:
		changed = slices.Repeat(value, pick(random, []int{0, 2, 2, 11, 21, 26, 31}))
	case string:
		changed = pick(random, otherTexts)
		if strings.HasSuffix(where.path, ".key") {
			changed = pick(random, otherKeys)
		}
	case bool:
		changed = !value
	default:
		changed = pick(random, otherNumbers)
	}
	switch random.IntN(12) {
	case 0, 1:
		changed = nil
	case 2:
		changed = pick(random, []any{object{"a": "b"}, []any{[]any{}}, true, "a", 7})
	}
	where.set(changed)
	return fmt.Sprintf("%s becomes %.80q", where.path, fmt.Sprint(changed))
}
