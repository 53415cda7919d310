package awsproxy

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// call is one call to AWS, in any of its protocols.
type call struct {
	*http.Request
	service, region, action, accessKey string
	// role is the ARN of the caller's role.
	role string
	// iam is the state of IAM when the call arrived.
	iam *iamState
	// form contains the parameters of a call to EC2, IAM or STS.
	form url.Values
	// fields contains the parameters that name a resource in a JSON call.
	fields struct{ Name, QueueName, QueueURL string }
}

func (c *call) name() string { return c.service + ":" + c.action }

var (
	signature = regexp.MustCompile(`Credential=(\w+)/\d+/([\w-]+)/([\w-]+)/aws4_request`)
	// restActions names the calls that have no action in their body, by their path.
	restActions = map[string]*regexp.Regexp{
		"DescribeCluster":    regexp.MustCompile(`^GET /clusters/[^/]+$`),
		"GetManagedResource": regexp.MustCompile(`^GET /managedresources/`),
	}
)

func parseCall(r *http.Request) (*call, error) {
	c := &call{Request: r, service: "sts"} // the calls that sign in have no signature
	if signed := signature.FindStringSubmatch(r.Header.Get("Authorization")); signed != nil {
		c.accessKey, c.region, c.service = signed[1], signed[2], signed[3]
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return c, err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	for action, pattern := range restActions {
		if pattern.MatchString(r.Method + " " + r.URL.Path) {
			c.action = action
			return c, nil
		}
	}
	if _, action, ok := strings.Cut(r.Header.Get("X-Amz-Target"), "."); ok {
		c.action = action
		return c, json.Unmarshal(body, &c.fields)
	}
	c.form, err = url.ParseQuery(string(body))
	c.action = c.form.Get("Action")
	return c, err
}

// below returns the parameters whose names start with a prefix and a dot, without those.
func below(form url.Values, prefix string) url.Values {
	inner := url.Values{}
	for name, values := range form {
		if rest, ok := strings.CutPrefix(name, prefix+"."); ok {
			inner[rest] = values
		}
	}
	return inner
}

// items returns a list of structures, which a form spells NAME.1.FIELD, NAME.2.FIELD and so on.
func items(form url.Values, name string) (list []url.Values) {
	for {
		item := below(form, fmt.Sprint(name, ".", len(list)+1))
		if len(item) == 0 {
			return list
		}
		list = append(list, item)
	}
}

// texts returns a list of strings, which a form spells NAME.1, NAME.2 and so on.
func texts(form url.Values, name string) (list []string) {
	for {
		item, found := form[fmt.Sprint(name, ".", len(list)+1)]
		if !found {
			return list
		}
		list = append(list, item[0])
	}
}

type tags map[string]string

func parseTags(form url.Values, name string) tags {
	parsed := tags{}
	for _, tag := range items(form, name) {
		parsed[tag.Get("Key")] = tag.Get("Value")
	}
	return parsed
}

// tagsByType returns the tags that an EC2 call gives to each type of resource that it creates.
func tagsByType(form url.Values) map[string]tags {
	byType := map[string]tags{}
	for _, specification := range items(form, "TagSpecification") {
		byType[specification.Get("ResourceType")] = parseTags(specification, "Tag")
	}
	return byType
}

// writeXML writes a response. The SDK ignores the name of the outermost element.
func writeXML[Reply any](w io.Writer, reply Reply) error {
	return xml.NewEncoder(w).EncodeElement(reply, xml.StartElement{Name: xml.Name{Local: "Response"}})
}

// apiError is an error that AWS would return.
type apiError struct {
	status        int
	code, message string
}

func (e *apiError) Error() string { return e.code + ": " + e.message }

func (e *apiError) write(w http.ResponseWriter, service string) {
	element := fmt.Sprintf("<Error><Code>%s</Code><Message>%s</Message></Error>", e.code, html.EscapeString(e.message))
	body := fmt.Sprintf(`{"__type": %q, "message": %q}`, e.code, e.message)
	switch service {
	case "ec2":
		body = "<Response><Errors>" + element + "</Errors></Response>"
	case "iam", "sts":
		body = "<ErrorResponse>" + element + "</ErrorResponse>"
	}
	w.WriteHeader(e.status)
	_, _ = io.WriteString(w, body) // the client reports an incomplete response
}
