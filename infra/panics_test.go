package infra_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/infra/alibaba"
	"github.com/genhcl/genhcl/infra/azure"
	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/infra/nodeclass"
	"github.com/genhcl/genhcl/infra/nodeoverlay"
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

func validConfigs() (infra.Config, azure.Config, alibaba.Config) {
	pools := func() map[string]nodepool.Spec { return map[string]nodepool.Spec{"default": {}} }
	onAWS, _ := neighbours()
	onAWS.Cluster.CreateOIDCProvider, onAWS.Nodes.CreateSpotRole, onAWS.Nodes.ApplyAWSAuth = true, true, new(true)
	onAWS.Install, onAWS.NodePools = &chart.Config{}, pools()
	onAWS.NodeClasses = map[string]nodeclass.Spec{"default": {NodeRole: "gpu"}}
	onAWS.Nodes.Roles = roles{"gpu": {}}
	onAWS.NodeOverlays = map[string]nodeoverlay.Spec{"a": {
		Requirements: []nodeoverlay.Requirement{}, Capacity: tf.TextMap(map[string]string{"example.com/a": "1"}),
	}}
	expr := tf.Expr("var.some")
	onAzure := azure.Config{
		Cluster: azure.Cluster{
			Name: expr, Region: expr, SubscriptionID: expr, ResourceGroup: expr,
			NodeResourceGroup: tf.Text("nodes"), OIDCIssuer: expr, Endpoint: expr,
			KubeletIdentity: azure.KubeletIdentity{ID: expr, ClientID: expr},
			Network:         azure.Network{CNI: "node-subnet", Dataplane: "azure"},
		},
		Karpenter: azure.Karpenter{Version: "1.14.2"}, Nodes: azure.Nodes{SubnetID: expr, SSHPublicKey: expr},
		Install: &chart.Config{}, NodePools: pools(), NodeClasses: map[string]azure.NodeClass{"default": {}},
	}
	onAlibaba := alibaba.Config{
		Cluster: alibaba.Cluster{
			ID: expr, Region: tf.Text("cn-hangzhou"),
			OIDCProviderARN: expr, OIDCIssuer: expr, Endpoint: expr,
		},
		Karpenter: alibaba.Karpenter{Version: "0.2.4"},
		Nodes:     alibaba.Nodes{SubnetIDs: expr.AsList(), SecurityGroupIDs: expr.AsList()},
		Install:   &chart.Config{}, NodePools: pools(), NodeClasses: map[string]alibaba.NodeClass{"default": {}},
	}
	return onAWS, onAzure, onAlibaba
}

// validValues returns a valid value of each type that occurs in the configs and parts of the three clouds.
func validValues(t *testing.T) map[reflect.Type]reflect.Value {
	onAWS, onAzure, onAlibaba := validConfigs()
	azureParts, err := azure.New(onAzure)
	require.NoError(t, err)
	alibabaParts, err := alibaba.New(onAlibaba)
	require.NoError(t, err)
	values := map[reflect.Type]reflect.Value{}
	var collect func(reflect.Value)
	collect = func(v reflect.Value) {
		if !v.CanInterface() || v.IsZero() || values[v.Type()].IsValid() {
			return
		}
		values[v.Type()] = v
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface:
			collect(v.Elem())
		case reflect.Struct:
			for _, field := range v.Fields() {
				collect(field)
			}
		case reflect.Slice:
			for _, item := range v.Seq2() {
				collect(item)
			}
		default:
		}
	}
	for _, root := range []any{
		"name", tf.TextList("a"),
		iam.Targets{NodeRoleARNs: tf.ListExpr("var.roles")},
		new(io.Discard), tf.NewStack(),
		onAWS, onAzure, onAlibaba, mustBuild(t, onAWS), azureParts, alibabaParts,
	} {
		collect(reflect.ValueOf(root))
	}
	return values
}

// group is a component that includes others.
type group []tf.Component

func (g group) AddTo(stack *tf.Stack) { stack.Include(g...) }

// selfContaining returns values that contain themselves twice. Code that walks them must stop at the first cycle: with
// only a depth limit, the walk would take exponential time.
func selfContaining() (tf.Tuple, tf.Object, group) {
	tuple, components := make(tf.Tuple, 2), make(group, 2)
	object := tf.Object{{Key: tf.Text("a")}, {Key: tf.Text("b")}}
	for i := range 2 {
		tuple[i], object[i].Value, components[i] = tuple, object, components
	}
	return tuple, object, components
}

// variant is a bad value, with a description of how it differs from a valid value.
type variant struct {
	how   string
	value reflect.Value
}

// badValues returns the nil, empty and self-containing values of a type.
func badValues(kind reflect.Type) []variant {
	bad := []variant{{" is zero", reflect.Zero(kind)}}
	if kind.Kind() == reflect.Pointer {
		bad = append(bad, variant{" is empty", reflect.New(kind.Elem())})
	}
	tuple, object, components := selfContaining()
	for _, value := range []any{
		tuple, object, components,
		(*tf.String)(nil), (*tf.Generic)(nil), (*infra.Parts)(nil), (*chart.Provider)(nil), (*bytes.Buffer)(nil),
	} {
		if v := reflect.ValueOf(value); v.Type().AssignableTo(kind) {
			bad = append(bad, variant{fmt.Sprintf(" is a bad %T", value), v})
		}
	}
	if kind.Kind() == reflect.Slice &&
		(kind.Elem().Kind() == reflect.Pointer || kind.Elem().Kind() == reflect.Interface) {
		for _, item := range badValues(kind.Elem()) {
			bad = append(bad, variant{"[0]" + item.how, reflect.Append(reflect.Zero(kind), item.value)})
		}
	}
	return bad
}

// damaged returns copies of a value, each with one bad value somewhere inside. To keep the test short, it visits each
// struct type only once.
func damaged(v reflect.Value, entered map[reflect.Type]bool) (copies []variant) {
	inside := func(v reflect.Value) []variant {
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
			return append(badValues(v.Type()), damaged(v, entered)...)
		default:
			return damaged(v, entered)
		}
	}
	switch kind := v.Type(); {
	case kind.Kind() == reflect.Pointer && !v.IsNil():
		for _, bad := range damaged(v.Elem(), entered) {
			copies = append(copies, variant{bad.how, bad.value.Addr()})
		}
	case kind.Kind() == reflect.Struct && !entered[kind]:
		entered[kind] = true
		for field, value := range v.Fields() {
			if !field.IsExported() {
				continue
			}
			for _, bad := range inside(value) {
				changed := reflect.New(kind).Elem()
				changed.Set(v)
				changed.FieldByIndex(field.Index).Set(bad.value)
				copies = append(copies, variant{"." + field.Name + bad.how, changed})
			}
		}
	case kind.Kind() == reflect.Map && v.Len() == 1:
		key := v.MapKeys()[0]
		for _, bad := range damaged(v.MapIndex(key), entered) {
			changed := reflect.MakeMap(kind)
			changed.SetMapIndex(key, bad.value)
			copies = append(copies, variant{"." + key.String() + bad.how, changed})
		}
	}
	return copies
}

// use adds a value to a stack and writes the stack, as a caller would. This catches panics that happen only later.
func use(v reflect.Value) {
	stack := tf.NewStack()
	switch value := v.Interface().(type) {
	case *tf.Stack:
		stack = value
	case tf.Component:
		stack.Include(value)
	case tf.Resource:
		stack.Add(value)
	case tf.Value:
		stack.Output("value", value)
		_, _ = json.Marshal(value)
	default:
		return
	}
	_ = stack.WriteHCL(io.Discard)
}

func isStack(v reflect.Value) bool { return v.Type() == reflect.TypeFor[*tf.Stack]() }

// panicIn calls do. If do panics, it returns the panic's value and location, and otherwise "".
func panicIn(do func()) (report string) {
	defer func() {
		if value := recover(); value != nil {
			_, trace, _ := strings.Cut(string(debug.Stack()), "\npanic(")
			_, trace, _ = strings.Cut(trace, modulePath)
			place, _, _ := strings.Cut(trace, "\n")
			report = fmt.Sprintf("%v, in %s", value, place)
		}
	}()
	do()
	return ""
}

// In each call, one argument or the receiver is bad, and the others are valid. A stack overflow cannot be recovered, so
// it ends the whole test run.
func TestNoExportedFunctionPanicsOnNilOrOnAValueThatContainsItself(t *testing.T) {
	api := publicAPI(t)
	for _, name := range slices.Sorted(maps.Keys(api)) {
		t.Run(name, func(t *testing.T) {
			function, valid := api[name], validValues(t)
			call := function.Call
			if function.Type().IsVariadic() {
				call = function.CallSlice
			}
			var arguments []reflect.Value
			for in := range function.Type().Ins() {
				if !valid[in].IsValid() {
					valid[in] = reflect.Zero(in)
				}
				arguments = append(arguments, valid[in])
			}
			for i, argument := range arguments {
				variants := append(badValues(argument.Type()), damaged(argument, map[reflect.Type]bool{})...)
				for _, bad := range variants {
					args := slices.Clone(arguments)
					if at := slices.IndexFunc(args, isStack); at >= 0 {
						args[at] = reflect.ValueOf(tf.NewStack()) // without the errors of earlier calls
					}
					args[i] = bad.value
					assert.Empty(t, panicIn(func() {
						for _, result := range call(args) {
							use(result)
						}
						if at := slices.IndexFunc(args, isStack); at >= 0 {
							use(args[at])
						}
					}), "argument %d%s", i, bad.how)
				}
			}
		})
	}
}

func TestAConfigThatContainsItselfIsRefusedByItsField(t *testing.T) {
	_, object, _ := selfContaining()
	onAWS, onAzure, onAlibaba := validConfigs()
	onAWS.Install.Values, onAzure.Install.Values, onAlibaba.Install.Values = object, object, object
	pools := map[string]nodepool.Spec{"default": {Extra: object}}
	onAWS.NodePools, onAzure.NodePools, onAlibaba.NodePools = pools, pools, pools
	_, awsErr := infra.New(onAWS)
	_, azureErr := azure.New(onAzure)
	_, alibabaErr := alibaba.New(onAlibaba)
	for _, err := range []error{awsErr, azureErr, alibabaErr} {
		require.ErrorContains(t, err, "install.values: contains itself")
		require.ErrorContains(t, err, "nodePools.default.extra: contains itself")
		assert.Less(t, len(err.Error()), 500)
	}
}

func TestWhatAFailedNewReturnsGivesErrors(t *testing.T) {
	const notBuilt, noScope = "the parts must come from New", "the scope must come from eks.NewScope"
	onAWS, _, _ := validConfigs()
	role := mustBuild(t, onAWS).Nodes.Role
	onAWS.Fargate.SubnetIDs, onAWS.Install.Timeout = tf.List{}, "soon"
	parts, err := infra.New(onAWS)
	require.ErrorContains(t, err, "fargate.subnetIds")
	require.ErrorContains(t, err, "install.timeout")

	require.ErrorContains(t, parts.Root().WriteHCL(io.Discard), notBuilt)
	type hasChartValues interface{ ChartValues() (tf.Object, error) }
	for _, unbuilt := range []hasChartValues{parts, &azure.Parts{}, &alibaba.Parts{}} {
		_, err = unbuilt.ChartValues()
		require.ErrorContains(t, err, notBuilt)
	}
	for _, scope := range []*eks.Scope{nil, {}} {
		require.ErrorContains(t, scope.IAMARN(tf.Text("role/a")).Err(), noScope)
		require.ErrorContains(t, scope.Name(tf.String{}, "a", 64).Err(), noScope)
	}
	role.Attach(nil, "extra", tf.Text("arn:aws:iam::aws:policy/A"))
	assert.ErrorContains(t, writeTogether(role), noScope)
}
