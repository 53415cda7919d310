package doctor

import (
	"fmt"
	"strings"

	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// This file checks the release and the settings that the controller runs with.

// runningVersion returns the release in the tag of the controller's image or, if the tag has none, in the chart's
// label.
func (d workload) runningVersion() (release.Version, error) {
	image, _, _ := strings.Cut(d.controllerContainer().Image, "@")
	tag := image[strings.LastIndexAny(image, ":/")+1:]
	for _, text := range []string{tag, d.Metadata.Labels["app.kubernetes.io/version"]} {
		if version, err := release.Parse(text); err == nil {
			return version, nil
		}
	}
	return release.Version{}, undecided{
		"Neither the controller's image, " + image + ", nor its labels name a release that genhcl knows.",
		"Check that the image is the release in karpenter.version, and give --skip controller-version.",
	}
}

// running returns the release that runs now, which decides what the cluster's objects look like. If the controller does
// not tell, it is the config's release before any upgrade.
func (e *exam) running() release.Version {
	if controller, _ := e.controller(); controller != nil {
		if version, err := controller.runningVersion(); err == nil {
			return version
		}
	}
	return e.parts.Scope.UpgradeFrom
}

func (e *exam) checkControllerVersion() (string, error) {
	controller, err := e.controller()
	if controller == nil {
		return "", orLeftOut(err)
	}
	running, err := controller.runningVersion()
	if err != nil {
		return "", err
	}
	scope := e.parts.Scope
	for _, wanted := range []release.Version{scope.Release, scope.UpgradeFrom} {
		if !running.Before(wanted) && !wanted.Before(running) { // a version without a patch equals each of its patches
			return fmt.Sprintf("The controller is Karpenter %s.", running), nil
		}
	}
	return "", failf(fmt.Sprintf("Set karpenter.version: %s. To move to %s instead, "+
		"follow docs/how-to/upgrade-karpenter.md.",
		running, scope.Release), "The controller is Karpenter %s, but the config, and so its permissions, are for %s.",
		running, scope.Release)
}

// checkControllerSettings checks that the controller has the names of the cluster and of the queue.
func (e *exam) checkControllerSettings() (string, error) {
	controller, err := e.controller()
	if controller == nil {
		return "", orLeftOut(err)
	}
	chartValues, _ := e.parts.ChartValues() // there is no error for a valid config
	for _, s := range []struct{ what, variable, key, oldKey, effect string }{
		{"cluster", "CLUSTER_NAME", "clusterName", "clusterName", "its nodes cannot join"},
		{"interruption queue", "INTERRUPTION_QUEUE", "interruptionQueue", "interruptionQueueName", undrained},
	} {
		value, _ := values.Get(chartValues, "settings", "aws", s.oldKey).(tf.String)
		current, _ := values.Get(chartValues, "settings", s.key).(tf.String)
		wanted, err := literal(value.Or(current), "the name of the "+s.what)
		if err != nil {
			return "", err
		}
		got, err := e.setting(controller, s.variable, "aws."+s.oldKey)
		switch {
		case wanted == "" || got == wanted:
		case err != nil:
			return "", err
		case got == "":
			return "",
				failf(e.chartFix(), "The controller has not been given the %s %s, so %s.", s.what, wanted, s.effect)
		default:
			return "", failf(e.chartFix(), "The controller has been given the %s %s, and not %s, so %s.",
				s.what, got, wanted, s.effect)
		}
	}
	return "The controller has the config's settings for the cluster and the queue.", nil
}

// setting returns one of the controller's settings: an environment variable or, up to 0.32, a key of a ConfigMap.
func (e *exam) setting(controller *workload, name, oldKey string) (string, error) {
	c := controller.controllerContainer()
	v := c.variable(name)
	if v != nil && v.ValueFrom == nil {
		return v.Value, nil
	}
	if v == nil && e.running().In(releases.ServesAlpha) {
		settings, err := get[configMap](e, configMaps, controller.Metadata.Namespace, "karpenter-global-settings")
		if settings == nil {
			return "", err
		}
		return settings.Data[oldKey], nil
	}
	if v != nil || len(c.EnvFrom) > 0 {
		return "", undecided{
			"The controller's variable " + name + " may come from another object, which doctor does not read.",
			"Check its value, and give --skip controller-settings.",
		}
	}
	return "", nil
}
