package drift

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/release"
)

type crdField struct {
	Properties map[string]crdField
	Items      *crdField
	Default    any
}

// specsIn returns the schema of the spec of each CRD in the reference data, by kind. It takes v1 if there are several.
func specsIn(t *testing.T, minor string) map[string]crdField {
	specs := map[string]crdField{}
	for document := range strings.SplitSeq(string(testkit.ReferenceFile(t, minor, "crds.yaml")), "\n---\n") {
		var crd struct {
			Spec struct {
				Names    struct{ Kind string }
				Versions []struct {
					Name   string
					Schema struct{ OpenAPIV3Schema crdField }
				}
			}
		}
		require.NoError(t, yaml.Unmarshal([]byte(document), &crd))
		for _, version := range crd.Spec.Versions {
			if _, found := specs[crd.Spec.Names.Kind]; !found || version.Name == "v1" {
				specs[crd.Spec.Names.Kind] = version.Schema.OpenAPIV3Schema.Properties["spec"]
			}
		}
	}
	return specs
}

// checkAgainstCRD requires a rule for each field, and the CRD's default for each field that can affect a running node.
func checkAgainstCRD(t *testing.T, table *releases.DriftRules, v release.Version, spec crdField) {
	require.NotEmpty(t, spec.Properties)
	var visit func(path []string, field crdField)
	visit = func(path []string, field crdField) {
		for key, inner := range field.Properties {
			visit(append(slices.Clip(path), key), inner)
		}
		if field.Items != nil {
			visit(append(slices.Clip(path), "*"), *field.Items)
		}
		if field.Properties != nil || field.Items != nil {
			return
		}
		dotted, r := strings.Join(path, "."), rulesOf(table, v).at(path)
		assert.NotEqual(t, releases.UnknownField, r.DriftRule, "%s has no rule in %s", dotted, v)
		var ours any
		for _, row := range table.Defaults {
			if row.Path == dotted {
				ours = row.Value
			}
		}
		if field.Default != nil && r.affectsNodes() {
			assert.Equal(t, fmt.Sprint(field.Default), fmt.Sprint(ours), "the default of %s in %s", dotted, v)
		}
	}
	visit(nil, spec)
}

func TestTheRulesCoverEachFieldOfUpstreamsCRDs(t *testing.T) {
	for _, minor := range testkit.MinorsWithCharts(t) {
		v, err := release.Parse(minor)
		require.NoError(t, err)
		if v.API() == release.V1 {
			specs := specsIn(t, minor)
			checkAgainstCRD(t, &releases.PoolDrift, v, specs["NodePool"])
			checkAgainstCRD(t, &releases.EC2ClassDrift, v, specs["EC2NodeClass"])
		}
	}
	azure, alibaba := specsIn(t, "azure/1.14"), specsIn(t, "alibaba/0.2")
	checkAgainstCRD(t, &releases.PoolDrift, release.Azure().Newest(), azure["NodePool"])
	checkAgainstCRD(t, &releases.AKSClassDrift, release.Azure().Newest(), azure["AKSNodeClass"])
	checkAgainstCRD(t, &releases.PoolDrift, release.Alibaba().Newest(), alibaba["NodePool"])
	checkAgainstCRD(t, &releases.ECSClassDrift, release.Alibaba().Newest(), alibaba["ECSNodeClass"])
}
