package check

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/genhcl/genhcl/internal/aws"
	"github.com/genhcl/genhcl/internal/lazy"
	"github.com/genhcl/genhcl/tf"
)

// rules holds our own tags. Of the stock ones, required, omitempty, dive and oneof
// are used, and min and max on numbers: the others do not know text from an expression.
var rules = map[string]rule{
	"clustername":     text(clusterName.form()),
	"clusterarn":      text(form{clusterARN, `^arn:[a-z-]+:eks:[a-z0-9-]+:\d{12}:cluster/`, 0}),
	"region":          text(form{region, `^[a-z-]+-\d+$`, 0}),
	"issuer":          text(form{judge: issuer}),
	"oidcproviderarn": text(form{oidcProviderARN, `^arn:[a-z-]+:iam::\d{12}:oidc-provider/`, 0}),
	"endpoint":        text(endpoint),
	"certificate":     text(form{certificate, `^[A-Za-z0-9+/=\s]+$`, 0}),
	"kubernetes":      text(form{kubernetesVersion, `^v?1\.\d+`, 0}),
	"release":         text(form{karpenterRelease, `^v?\d+\.\d+(\.\d+)?$`, 0}),
	"namespace":       text(namespace.form()),
	"serviceaccount":  text(serviceAccount.form()),

	"rolename":         text(roleName.form()),
	"rolepath":         text(form{rolePath, path.pattern.String(), aws.MaxPath}),
	"roledescription":  text(roleDescription.form()),
	"rolearn":          text(roleARN),
	"rolepatterns":     list(rolePatternARN),
	"policypath":       text(policyPath.form()),
	"policynameprefix": text(policyNamePrefix.form()),
	"policyarn":        text(policyARN),
	"policyarns":       list(policyARN),
	"profilename":      text(instanceProfileName.form()),
	"parameterarns":    list(parameterARN),
	"keyarns":          list(keyARN),

	"sid":           text(sid),
	"actions":       list(action),
	"resources":     list(policyText(resource)),
	"principals":    list(policyText(principal)),
	"awsprincipals": list(policyText(awsPrincipal)),

	"queuename":      text(queueName.form()),
	"queuearn":       text(form{queueARN, `^arn:[a-z-]+:sqs:[a-z0-9-]+:\d{12}:`, 0}),
	"queuekeyarn":    text(form{queueKeyARN, keyARN.pattern, 0}),
	"rulenameprefix": text(ruleNamePrefix.form()),
	"fargatename":    text(form{fargateProfileName, eksPattern.String(), aws.MaxFargateProfileName}),
	"subnetids":      someOf(form{subnetID, subnetPattern.String(), 0}),

	"sessionname": text(sessionName.form()),
	"externalid":  text(externalID.form()),
	"duration":    text(form{sessionDuration, `^\d`, 0}),
	"label":       text(label.form()),
	"line":        text(policyText(line)),
	"tags":        {judge: tags, text: form{longest: aws.MaxTagValue}},
}

// rule is one validate tag.
type rule struct {
	judge func(field reflect.Value) error
	text  form // of the field, or of each item in it
}

// form is what a piece of text must look like. Its pattern and length are the part
// that a JSON Schema can state; they pass whatever judge passes.
type form struct {
	judge   func(text string) error
	pattern string
	longest int
}

// matching makes a form that is no more than its pattern.
func matching(pattern, complaint string) form {
	compiled := lazy.Regexp(pattern)
	return form{pattern: pattern, judge: func(text string) error {
		if !compiled.MatchString(text) {
			return fmt.Errorf("%q %s", text, complaint)
		}
		return nil
	}}
}

// text makes a rule for a string or a tf.String.
func text(f form) rule {
	return rule{text: f, judge: func(field reflect.Value) error {
		if value, ok := reflect.TypeAssert[tf.String](field); ok {
			return f.check(value)
		}
		return f.judge(field.String())
	}}
}

var (
	bareReference    = lazy.Regexp(`^(var|local|module|data)\.`)
	oneInterpolation = lazy.Regexp(`^\$\{([^}]*)\}$`)
)

// check judges literal text. Of an expression only the syntax is known.
func (f form) check(value tf.String) error {
	if value.IsExpression() {
		return value.Err()
	}
	literal, _ := value.Literal()
	err := f.judge(literal)
	if err == nil {
		return value.Err()
	}
	const hint = "%q is plain text here; for a Terraform expression write {expr: %s}"
	switch whole := oneInterpolation.Get().FindStringSubmatch(literal); {
	case strings.Contains(literal, "${AWS::"):
		return fmt.Errorf("%q holds a CloudFormation variable; write its value", literal)
	case whole != nil:
		return fmt.Errorf(hint, literal, whole[1])
	case interpolation.MatchString(literal):
		return fmt.Errorf(hint, literal, `'"`+literal+`"'`)
	case bareReference.MatchString(literal):
		return fmt.Errorf(hint, literal, literal)
	}
	return err
}

// list makes a rule for a tf.List, or a slice of either kind of string, that has
// no item twice.
func list(f form) rule {
	return rule{text: f, judge: func(field reflect.Value) error {
		value := asList(field)
		items, ok := value.Items()
		if !ok {
			return value.Err()
		}
		seen := make(map[string]bool, len(items))
		return Each(items, func(item tf.String) error {
			err := f.check(item)
			if err == nil && seen[item.String()] {
				err = fmt.Errorf("%q is listed twice", item)
			}
			seen[item.String()] = true
			return err
		})
	}}
}

// someOf is [list] for a list that may not be empty.
func someOf(f form) rule {
	each := list(f)
	return rule{text: f, judge: func(field reflect.Value) error {
		if asList(field).IsEmpty() {
			return errors.New("is empty; give at least one")
		}
		return each.judge(field)
	}}
}

func asList(field reflect.Value) tf.List {
	switch value := field.Interface().(type) {
	case []string:
		return tf.TextList(value...)
	case []tf.String:
		return tf.ListOf(value...)
	}
	value, _ := reflect.TypeAssert[tf.List](field)
	return value
}
