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
	"github.com/genhcl/genhcl/infra/nodepool"
	"github.com/genhcl/genhcl/tf"
)

func validConfigs() (infra.Config, azure.Config, alibaba.Config) {
	pools := func() map[string]nodepool.Spec { return map[string]nodepool.Spec{"default": {}} }
	onAWS, _ := neighbours()
	onAWS.Cluster.CreateOIDCProvider, onAWS.Nodes.CreateSpotRole, onAWS.Nodes.ApplyAWSAuth = true, true, new(true)
	onAWS.Install, onAWS.NodePools, onAWS.NodeClasses = &chart.Config{}, pools(), map[string]nodeclass.Spec{"default": {}}
	some := tf.Expr("var.some")
	onAzure := azure.Config{
		Cluster: azure.Cluster{
			Name: some, Region: some, SubscriptionID: some, ResourceGroup: some, NodeResourceGroup: tf.Text("nodes"), OIDCIssuer: some, Endpoint: some,
			KubeletIdentity: azure.KubeletIdentity{ID: some, ClientID: some}, Network: azure.Network{CNI: "node-subnet", Dataplane: "azure"},
		},
		Karpenter: azure.Karpenter{Version: "1.14.2"}, Nodes: azure.Nodes{SubnetID: some, SSHPublicKey: some},
		Install: &chart.Config{}, NodePools: pools(), NodeClasses: map[string]azure.NodeClass{"default": {}},
	}
	onAlibaba := alibaba.Config{
		Cluster:   alibaba.Cluster{ID: some, Region: tf.Text("cn-hangzhou"), OIDCProviderARN: some, OIDCIssuer: some, Endpoint: some},
		Karpenter: alibaba.Karpenter{Version: "0.2.4"}, Nodes: alibaba.Nodes{SubnetIDs: some.AsList(), SecurityGroupIDs: some.AsList()},
		Install: &chart.Config{}, NodePools: pools(), NodeClasses: map[string]alibaba.NodeClass{"default": {}},
	}
	return onAWS, onAzure, onAlibaba
}

// validValues returns a real value of each type that the three clouds' configs and parts hold.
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

// selfContaining returns values that hold themselves twice, so that a walk must stop, and not only turn back.
func selfContaining() (tf.Tuple, tf.Object, group) {
	tuple, object, components := make(tf.Tuple, 2), tf.Object{{Key: tf.Text("a")}, {Key: tf.Text("b")}}, make(group, 2)
	for i := range 2 {
		tuple[i], object[i].Value, components[i] = tuple, object, components
	}
	return tuple, object, components
}

// variant is a value, and how it differs from a valid one.
type variant struct {
	how   string
	value reflect.Value
}

// badValues returns the nil, empty and self-containing values that have a type.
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
	if kind.Kind() == reflect.Slice && (kind.Elem().Kind() == reflect.Pointer || kind.Elem().Kind() == reflect.Interface) {
		for _, item := range badValues(kind.Elem()) {
			bad = append(bad, variant{"[0]" + item.how, reflect.Append(reflect.Zero(kind), item.value)})
		}
	}
	return bad
}

// damaged returns copies of a value, each with one bad value somewhere inside. To keep the test
// short, it goes into each type of struct only once.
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

// use does with a value what a caller would do next, so that a panic cannot merely be put off.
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

// panicIn returns the value and the place of a panic, or "".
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

// Each call has one bad argument or receiver beside valid ones. A stack overflow ends the whole test run.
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
				for _, bad := range append(badValues(argument.Type()), damaged(argument, map[reflect.Type]bool{})...) {
					given := slices.Clone(arguments)
					if at := slices.IndexFunc(given, isStack); at >= 0 {
						given[at] = reflect.ValueOf(tf.NewStack()) // free of earlier calls' mistakes
					}
					given[i] = bad.value
					assert.Empty(t, panicIn(func() {
						for _, result := range call(given) {
							use(result)
						}
						if at := slices.IndexFunc(given, isStack); at >= 0 {
							use(given[at])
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
	for _, unbuilt := range []interface{ ChartValues() (tf.Object, error) }{parts, &azure.Parts{}, &alibaba.Parts{}} {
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
