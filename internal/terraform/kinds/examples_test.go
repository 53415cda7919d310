package kinds_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	_ "github.com/genhcl/genhcl/infra/azure" // registers the validate tag location
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/infra/nodepool"
	_ "github.com/genhcl/genhcl/internal/aws/nodeclass" // registers the validate tags of a class
	"github.com/genhcl/genhcl/internal/terraform/fields"
	"github.com/genhcl/genhcl/internal/terraform/kinds"
)

func TestARegionsExampleIsOfItsOwnCloud(t *testing.T) {
	for tag, want := range map[reflect.StructTag]string{
		`validate:"region"`: "eu-west-1", `validate:"location"`: "westeurope",
	} {
		assert.Equal(t, want, kinds.ExampleText(fields.Use{Path: []string{"cluster", "region"}, Tag: tag}))
	}
}

func TestTheExampleOfEachTextFieldHasItsForm(t *testing.T) {
	var visit func(u fields.Use)
	visit = func(u fields.Use) {
		switch plain := fields.Plain(u.Type); plain.Kind() {
		case reflect.Struct:
			for key, f := range fields.Keys(plain) {
				visit(fields.Use{Path: append(slices.Clip(u.Path), key), Type: f.Type, Tag: f.Tag})
			}
		case reflect.Slice:
			u.Type = plain.Elem()
			visit(u)
		case reflect.String:
			if fields.Refusal(u.Type, u.Tag) == nil {
				assert.Regexp(t, fields.ShapeOf(u.Tag).Pattern, kinds.ExampleText(u), u.Path)
			}
		default:
		}
	}
	for _, spec := range []any{chart.Config{}, nodepool.Spec{}, nodeclass.Spec{}, nodeoverlay.Spec{}} {
		visit(fields.Use{Type: reflect.TypeOf(spec)})
	}
}
