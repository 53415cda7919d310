package awsproxy

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/genhcl/genhcl/test/karpenter/internal/moto"
)

// moto has no EKS AMIs, so the proxy describes each AMI that it has seen in an SSM parameter.

type image struct {
	ID           string `xml:"imageId"`
	Name         string `xml:"name"`
	Architecture string `xml:"architecture"`
	Created      string `xml:"creationDate"`
}

// AddImage makes an AMI exist. It is for arm64 if its name says so, and otherwise for x86_64.
func (p *Proxy) AddImage(id, name string) {
	ami := image{id, name, "x86_64", "2026-01-01T00:00:00.000Z"}
	if strings.Contains(name, "arm64") {
		ami.Architecture = "arm64"
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.images[id] = ami
}

func (p *Proxy) getParameter(w io.Writer, c *call) error {
	reply, err := moto.JSON[struct{ Parameter struct{ Name, Value string } }](p.Moto, "AmazonSSM.GetParameter",
		map[string]string{"Name": c.fields.Name})
	if moto.HasStatus(err, http.StatusBadRequest) {
		return &apiError{http.StatusBadRequest, "ParameterNotFound", c.fields.Name}
	}
	if err != nil {
		return err
	}
	p.AddImage(reply.Parameter.Value, c.fields.Name)
	return json.NewEncoder(w).Encode(reply)
}

// describeImages finds AMIs only by their IDs.
func (p *Proxy) describeImages(w io.Writer, c *call) error {
	var reply struct {
		Images []image `xml:"imagesSet>item"`
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, filter := range items(c.form, "Filter") {
		for _, id := range texts(filter, "Value") {
			if ami, found := p.images[id]; found {
				reply.Images = append(reply.Images, ami)
			}
		}
	}
	return writeXML(w, reply)
}
