package check

import (
	"cmp"
	"errors"
	"time"

	"github.com/genhcl/genhcl/tf"
)

// rules maps each validate tag to its rule. The tags listed here are used by more than one cloud. Each cloud adds its
// other tags with [Register].
//
// Of the validator's built-in tags, use only required, omitempty, omitnil, dive, unique and oneof, and min and max on
// numbers and slices. The other built-in tags cannot tell a literal value from a Terraform expression.
var rules = map[string]Rule{
	"kubernetes":       Text(versionForm(`^v?1\.\d+`)),
	"release":          Text(versionForm(`^v?\d+\.\d+(\.\d+)?$`)),
	"minor":            Text(versionForm(`^v?\d+\.\d+$`)),
	"namespace":        Text(namespace),
	"serviceaccount":   Text(serviceAccount),
	"label":            Text(label),
	"line":             Text(line.NoInterpolation()),
	"labelkey":         Text(labelKey),
	"labelvalues":      List(labelValue),
	"labels":           mapOf(labelKey, labelValue),
	"annotations":      mapOf(labelKey, AnyText),
	"taintvalue":       Text(taintValue),
	"quantities":       mapOf(resourceName, quantity),
	"price":            Text(price),
	"priceadjustment":  Text(priceAdjustment),
	"period":           Text(period),
	"periodornever":    Text(periodOrNever),
	"budgetnodes":      Text(budgetNodes),
	"budgetperiod":     Text(budgetPeriod),
	"schedule":         Text(scheduleForm),
	"timestamp":        Text(timestamp),
	"addresses":        Set(ipAddress),
	"reserved":         mapOf(reservable, quantity),
	"thresholds":       mapOf(signal, threshold),
	"graceperiods":     mapOf(signal, gracePeriod),
	"chartrepository":  Text(chartRepository),
	"imagerepository":  Text(imageRepository),
	"imagetag":         Text(imageTag),
	"imagedigest":      Text(imageDigest),
	"address":          Text(terraformAddress),
	"timeout":          Text(Duration(time.Second, 168*time.Hour, "is not a duration from 1s to 168h, such as 30m")),
	"apiserver":        Text(apiServer),
	"issuerurl":        Text(IssuerURL),
	"secretname":       Text(NoSecret(serviceAccount)),
	"secretkey":        Text(NoSecret(secretKey)),
	"sessionname":      Text(sessionName),
	"externalid":       Text(externalID),
	"selector":         Text(selectorText),
	"selectortags":     Map(Form{}, selectorTags),
	"securitygroupid":  Text(securityGroupID),
	"securitygroupids": NonEmptySet(securityGroupID),
}

// versionForm returns a Form that accepts all text, and only gives the JSON Schema a pattern. Versions are parsed once,
// when the cluster is resolved, and an invalid version is reported there.
func versionForm(pattern string) Form { return Form{Validate: AnyText.Validate, Pattern: pattern} }

// APIServerPattern matches the URL of a Kubernetes API server.
const APIServerPattern = `^https://[A-Za-z0-9.:\[\]-]+/?$`

// IssuerURL validates the URL of an OIDC issuer on Azure and Alibaba Cloud.
var IssuerURL = Matching(`^https://[A-Za-z0-9.-]+(/[\w.~-]+)*/?$`,
	"is not an issuer's URL, which starts with https://")

var (
	apiServer = Matching(APIServerPattern, "is not an API server's URL such as https://HOST:PORT")
	line      = Matching(`^[^\x00-\x1f]+$`, "must be one line of text")

	// AWS and Alibaba Cloud have the same rules for these three values.
	sessionName     = Name("STS", 64, `^[A-Za-z0-9_+=,.@-]{2,}$`, "two or more letters, digits and _+=,.@-")
	externalID      = Name("STS", 1224, `^[A-Za-z0-9_+=,.@:/-]{2,}$`, "two or more letters, digits and _+=,.@:/-")
	securityGroupID = ID("sg", "a security group")

	// selectorText is a name or tag that Karpenter searches for in the account. If it contained an unfilled variable,
	// the search would silently find nothing.
	selectorText = Form{Validate: func(text string) error {
		if text == "" {
			return errors.New(`is empty; a selector needs a value, or "*" for any`)
		}
		return noShellVariable(text)
	}}.NoInterpolation()
)

func selectorTags(tags tf.Map) error {
	return cmp.Or(EachEntry(tags, selectorText, selectorText), Entries(tags, 20, "Karpenter"))
}
