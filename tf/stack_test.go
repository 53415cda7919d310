package tf_test

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/tf"
)

type bucket struct {
	tf.Meta
	Name tf.String         `tf:"bucket"`
	Tags map[string]string `tf:"tags"`
}

func (*bucket) TerraformType() string { return "aws_s3_bucket" }

func Example() {
	stack := tf.NewStack()
	env := stack.Variable(tf.Variable{Name: "env", Type: "string"})
	logs := &bucket{
		Meta: tf.Meta{Label: "logs"},
		Name: tf.Format("logs-%s", env),
		Tags: map[string]string{"Home": "${HOME}"},
	}
	stack.Add(logs)
	stack.Output("arn", tf.Ref(logs, "arn"))
	if err := stack.WriteHCL(os.Stdout); err != nil {
		fmt.Println(err)
	}
	// Output:
	// variable "env" {
	//   type = string
	// }
	//
	// resource "aws_s3_bucket" "logs" {
	//   bucket = "logs-${var.env}"
	//
	//   tags = {
	//     Home = "$${HOME}"
	//   }
	// }
	//
	// output "arn" {
	//   value = aws_s3_bucket.logs.arn
	// }
}

type provider struct {
	Alias  string `tf:"alias"`
	Region string `tf:"region"`
}

func (provider) TerraformProvider() string { return "aws" }

type account struct{ tf.Meta }

func (*account) TerraformType() string { return "data.aws_caller_identity" }

type timeouts struct {
	Create string `tf:"create"`
}

type permission struct {
	Port int64  `tf:"from_port"`
	Self *bool  `tf:"self"`
	Note string `tf:"-"`
}

type filter struct {
	Name   string  `tf:"name"`
	Values tf.List `tf:"values"`
}

type subnets struct {
	tf.Meta
	Filters []filter `tf:"filter,block"`
}

func (*subnets) TerraformType() string { return "data.aws_subnets" }

type timedBucket struct {
	bucket
	Timeouts *timeouts `tf:"timeouts,block"`
}

type holder struct {
	tf.Meta
	Input []permission `tf:"input"`
}

func (*holder) TerraformType() string { return "terraform_data" }

// The end-to-end tests run Terraform on these golden files.
func TestEveryKindOfBlock(t *testing.T) {
	stack := tf.NewStack()
	stack.Complete = true
	stack.Comment = "Two lines\nof comment."
	stack.Backend = &tf.Backend{Type: "local", Settings: tf.Object{}.With("path", tf.Text("${kept}.tfstate"))}
	stack.RequireTerraform(">= 1.5.7")
	stack.RequireTerraform(">= 1.5.7")
	stack.RequireProvider(tf.Requirement{Name: "aws", Source: "hashicorp/aws", Version: ">= 5.100"})
	stack.RequireProvider(tf.Requirement{Name: "aws", Source: "hashicorp/aws", Version: "< 7.0"})
	stack.Provider(provider{Region: "us-east-1"})
	stack.Provider(provider{Alias: "west", Region: "us-west-2"})
	env := stack.Variable(tf.Variable{
		Name: "env", Type: "string", Description: "As in ${this}.", Default: tf.Text("${dev}"),
		Validations: []tf.Condition{{Test: tf.Expr(`var.env != ""`), Message: tf.Text("Name the ${env}.")}},
	})
	stack.Variable(tf.Variable{Name: "zones", Type: "list(string)", Default: tf.TextList("a"), Sensitive: true})

	caller := &account{tf.Meta{Label: "me"}}
	found := &subnets{Meta: tf.Meta{Label: "found"}, Filters: []filter{
		{Name: "tag:Env", Values: tf.ListOf(env)},
		{Name: "availability-zone", Values: tf.ListExpr("var.zones")},
	}}
	trigger := &tf.Trigger{Meta: tf.Meta{Label: "env"}, TriggersReplace: env}
	held := &holder{Meta: tf.Meta{Label: "held"}, Input: []permission{{Port: 443, Self: new(false), Note: "left out"}}}
	each := &tf.Trigger{Input: tf.Expr("each.value"), Meta: tf.Meta{
		Label: "each", ForEach: tf.Object{}.With("${a}", tf.String{}.Or(env)),
		Provisioners: []tf.LocalExec{
			{
				Interpreter: tf.ConcatLists(tf.TextList("echo", "${HOME}"), tf.ListExpr("var.zones")),
				Command:     tf.Expr("self.input"),
			},
			{
				OnDestroy:   true,
				Interpreter: tf.ConcatLists(tf.TextList("echo"), tf.TextList("$(id)")),
				Command:     tf.Expr("each.key"),
			},
		},
	}}
	logs := &timedBucket{Timeouts: &timeouts{Create: "5m"}, bucket: bucket{
		Name: tf.Format("logs-%s", tf.Ref(caller, "account_id")),
		Meta: tf.Meta{
			Label: "logs", Comment: "Logs.", Provider: "aws.west", DependsOn: []tf.Resource{held},
			Lifecycle: tf.Lifecycle{
				CreateBeforeDestroy: true, PreventDestroy: true,
				IgnoreChanges: []string{`tags["Owner"]`}, ReplaceTriggeredBy: []tf.String{tf.Ref(trigger, "id")},
				Preconditions:  []tf.Condition{{Test: tf.Call("can", env), Message: tf.Format("Not %s.", env)}},
				Postconditions: []tf.Condition{{Test: tf.Expr(`self.bucket != ""`), Message: tf.Text("No name.")}},
			},
		},
	}}
	stack.Add(caller, found, trigger, held, each, logs, caller)
	zones := tf.Local("zones", tf.Tuple{tf.Local("first_zone", tf.Format("${%s", env)), tf.Text("b")})
	tf.Local("unused", env)
	child := &tf.Module{
		Meta: tf.Meta{Label: "child", Provider: "aws.west"}, Source: "./child",
		Inputs: tf.Object{}.With("zones", zones.AsList()),
	}
	tags := tf.Merge(tf.MapExpr(`{a="b"}`), tf.TextMap(map[string]string{"c": "${d}"}))
	stack.Add(child, &tf.Generic{
		Meta: tf.Meta{Label: "any", Extra: tf.Object{}.With("name", tf.Ref(child, "name"))}, Type: "aws_security_group",
		Attributes: tf.Object{}.With("tags", tags),
		Blocks:     []tf.Block{{Type: "timeouts", Attributes: tf.Object{}.With("create", tf.Text("5m"))}},
	})
	stack.Output("one_of_each", tf.Tuple{
		tf.Ref(each, `["$${a}"].input`), tf.Call("length", tf.Ref(each, "")), tf.Expr("upper(local.first_zone)"),
	})
	trigger.Lifecycle.IgnoreChanges = []string{"all"}
	stack.Variable(tf.Variable{Name: "maybe", Type: "object({\n a = string # why\n})", Default: tf.Null()})
	stack.Variable(tf.Variable{Name: "surely", Type: "map(string)", Default: tf.Object{}, NotNull: true})
	logs.Tags = map[string]string{"for": "set after Add", "a b": ""}
	stack.Output("env", env).Description = "As in ${this}."
	stack.Output("secret", tf.Ref(logs, "arn")).Sensitive = true

	var asJSON, asHCL bytes.Buffer
	require.NoError(t, stack.WriteJSON(&asJSON))
	require.NoError(t, stack.WriteHCL(&asHCL))
	testkit.Golden(t, "testdata/blocks.tf.json", asJSON.Bytes())
	testkit.Golden(t, "testdata/blocks.tf", asHCL.Bytes())
}

type untagged struct {
	bucket
	Forgotten string
}

type unwritable struct {
	bucket
	Events chan int `tf:"events"`
}

func TestAnInvalidStackIsAnErrorAndWritesNothing(t *testing.T) {
	labelled := func(label string) *bucket { return &bucket{Meta: tf.Meta{Label: label}} }
	for want, addInvalid := range map[string]func(*tf.Stack){
		"aws_s3_bucket.a is declared twice": func(s *tf.Stack) { s.Add(labelled("a"), labelled("a")) },
		"output.a is declared twice":        func(s *tf.Stack) { s.Output("a", nil); s.Output("a", nil) },
		"provider.aws is declared twice":    func(s *tf.Stack) { s.Provider(provider{}); s.Provider(provider{}) },
		`resource name "a b" must start`:    func(s *tf.Stack) { s.Add(labelled("a b")) },
		`resource name "" must start`:       func(s *tf.Stack) { s.Add(labelled("")) },
		"is nil, or embeds a nil pointer":   func(s *tf.Stack) { s.Add(struct{ *bucket }{}) },
		"too large to write exactly": func(s *tf.Stack) {
			s.Add(&holder{Meta: tf.Meta{Label: "a"}, Input: []permission{{Port: 1<<53 + 1}}})
		},
		`"id" is not a reference`: func(s *tf.Stack) {
			lifecycle := tf.Lifecycle{ReplaceTriggeredBy: []tf.String{tf.Text("id")}}
			s.Add(&bucket{Meta: tf.Meta{Label: "a", Lifecycle: lifecycle}})
		},
		"needs a program to run": func(s *tf.Stack) {
			s.Add(&tf.Trigger{Meta: tf.Meta{Label: "a", Provisioners: []tf.LocalExec{{Command: tf.Text("echo a")}}}})
		},
		"a resource or provider is nil":                 func(s *tf.Stack) { s.Add((*bucket)(nil)) },
		"output.a.value: a resource or provider is nil": func(s *tf.Stack) { s.Output("a", tf.Ref(nil, "arn")) },
		"provider: a resource or provider is nil":       func(s *tf.Stack) { s.Provider(nil) },
		"field Forgotten: needs to be":                  func(s *tf.Stack) { s.Add(&untagged{bucket: *labelled("a")}) },
		"cannot write a chan int": func(s *tf.Stack) {
			s.Add(&unwritable{*labelled("a"), make(chan int)})
		},
		"cannot write a *tf.String":     func(s *tf.Stack) { s.Output("a", (*tf.String)(nil)) },
		"NaN is not a number":           func(s *tf.Stack) { s.Output("a", tf.Number(math.NaN())) },
		"is not a Terraform expression": func(s *tf.Stack) { s.Output("a", tf.Expr("a b")) },
		`the key "k" appears twice`: func(s *tf.Stack) {
			s.Output("a", tf.Object{{Key: tf.Text("k")}, {Key: tf.Text("k")}})
		},
		"refers to aws_s3_bucket.gone, which is not in the stack": func(s *tf.Stack) {
			s.Output("a", tf.Call("upper", tf.Ref(labelled("gone"), "arn")))
		},
		"aws_s3_bucket.a.depends_on: refers to aws_s3_bucket.gone": func(s *tf.Stack) {
			s.Add(&bucket{Meta: tf.Meta{Label: "a", DependsOn: []tf.Resource{labelled("gone")}}})
		},
		"output.a.value: refers to var.gone": func(s *tf.Stack) { s.Output("a", tf.Variable{Name: "gone"}.Ref()) },
		"locals.a: refers to var.gone": func(s *tf.Stack) {
			s.Output("a", tf.Local("b", tf.Local("a", tf.Variable{Name: "gone"}.Ref())))
		},
		"locals.a: is set twice": func(s *tf.Stack) {
			s.Output("a", tf.Tuple{tf.Local("a", nil), tf.Local("a", nil)})
		},
		"refers to aws_vpc.gone": func(s *tf.Stack) {
			s.Complete = true
			s.Output("a", tf.Expr("upper(aws_vpc.gone.id)"))
		},
		"a.provider: refers to provider.aws.gone": func(s *tf.Stack) {
			s.Provider(provider{Alias: "west"})
			s.Add(&bucket{Meta: tf.Meta{Label: "a", Provider: "aws.gone"}})
		},
		"a fragment cannot have a backend": func(s *tf.Stack) { s.Fragment, s.Backend = true, &tf.Backend{Type: "s3"} },
		"aws_s3_bucket.a.bucket: is set twice": func(s *tf.Stack) {
			s.Add(&bucket{Meta: tf.Meta{Label: "a", Extra: tf.Object{}.With("bucket", nil)}, Name: tf.Text("a")})
		},
		"a.b.c: is both an attribute and a block": func(s *tf.Stack) {
			s.Add(&tf.Generic{
				Meta: tf.Meta{Label: "b"}, Type: "a",
				Attributes: tf.Object{}.With("c", nil), Blocks: []tf.Block{{Type: "c"}},
			})
		},
		"a.b: cannot set lifecycle as an ordinary field; set it through Meta": func(s *tf.Stack) {
			s.Add(&tf.Generic{Meta: tf.Meta{Label: "b"}, Type: "a", Blocks: []tf.Block{{Type: "lifecycle"}}})
		},
		"a.b: cannot set depends_on as an ordinary field; set it through Meta": func(s *tf.Stack) {
			s.Add(&tf.Generic{
				Meta: tf.Meta{Label: "b"}, Type: "a", Attributes: tf.Object{}.With("depends_on", tf.Tuple{}),
			})
		},
		"module.a: a module cannot have a lifecycle block": func(s *tf.Stack) {
			s.Add(&tf.Module{Meta: tf.Meta{Label: "a", Lifecycle: tf.Lifecycle{PreventDestroy: true}}, Source: "./a"})
		},
		"module.a: needs a Source": func(s *tf.Stack) { s.Add(&tf.Module{Meta: tf.Meta{Label: "a"}}) },
		`the key "k0" appears twice`: func(s *tf.Stack) {
			var wide tf.Object
			for i := range 21 {
				wide = append(wide, tf.Field{Key: tf.Text(fmt.Sprint("k", i%20))})
			}
			s.Output("a", wide)
		},
		"refers to aws_s3_bucket.splat": func(s *tf.Stack) {
			s.Output("a", tf.Ref(labelled("splat"), "grant[*].id").AsList())
		},
		`"aws_s3_bucket.a.b c" is not`: func(s *tf.Stack) { s.Output("a", tf.Ref(labelled("a"), "b c")) },
		"var.a.default: must be a literal": func(s *tf.Stack) {
			s.Variable(tf.Variable{Name: "a", Default: tf.Expr("var.b")})
		},
		"terraform.backend.s3.key: must be a literal": func(s *tf.Stack) {
			s.Backend = &tf.Backend{Type: "s3", Settings: tf.Object{}.With("key", tf.Expr("var.b"))}
		},
		`provider p is required from both "a/p" and "b/p"`: func(s *tf.Stack) {
			s.RequireProvider(tf.Requirement{Name: "p", Source: "a/p"})
			s.RequireProvider(tf.Requirement{Name: "p", Source: "b/p"})
		},
	} {
		stack := tf.NewStack()
		addInvalid(stack)
		for _, write := range []func(io.Writer) error{stack.WriteJSON, stack.WriteHCL} {
			var out bytes.Buffer
			require.ErrorContains(t, write(&out), want)
			assert.Zero(t, out.Len(), want)
		}
	}
}
