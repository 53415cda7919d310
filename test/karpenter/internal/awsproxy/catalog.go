package awsproxy

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"sync"
	"time"
)

// InstanceType is one of AWS's instance types, from the list that moto ships.
type InstanceType struct {
	Name          string   `xml:"instanceType"`
	Architectures []string `xml:"processorInfo>supportedArchitectures>item"`
	CPUs          int      `xml:"vCpuInfo>defaultVCpus"`
	MemoryMiB     int      `xml:"memoryInfo>sizeInMiB"`
	GPUs          int      `xml:"gpuInfo>gpus>item>count"`
	GPUMaker      string   `xml:"gpuInfo>gpus>item>manufacturer"`
}

// price is made up. It only has to grow with the instance's size.
func (t InstanceType) price() float64 {
	return 0.03*float64(t.CPUs) + 0.004*float64(t.MemoryMiB)/1024 + 0.5*float64(t.GPUs)
}

// catalog contains moto's lists of instance types and their offerings, by region and call. They never change, and moto
// takes seconds to write them, so all tests share them.
var catalog = struct {
	sync.Mutex
	replies map[string][]byte
}{replies: map[string][]byte{}}

func (p *Proxy) cached(form url.Values) (reply []byte, err error) {
	catalog.Lock()
	defer catalog.Unlock()
	key := p.Moto.Region + " " + form.Get("Action")
	if catalog.replies[key] == nil {
		catalog.replies[key], err = p.Moto.PostForm("ec2", form)
	}
	return catalog.replies[key], err
}

func (p *Proxy) describeCached(w io.Writer, c *call) error {
	reply, err := p.cached(c.form)
	if err == nil {
		_, err = w.Write(reply)
	}
	return err
}

func (p *Proxy) readInstanceTypes() (map[string]InstanceType, error) {
	reply, err := p.cached(url.Values{"Action": {"DescribeInstanceTypes"}})
	if err != nil {
		return nil, err
	}
	var list struct {
		Types []InstanceType `xml:"instanceTypeSet>item"`
	}
	err = xml.Unmarshal(reply, &list)
	byName := map[string]InstanceType{}
	for _, t := range list.Types {
		byName[t.Name] = t
	}
	return byName, err
}

// describeSpotPrices prices every instance type in each zone. Karpenter takes a type with no spot price for sold out.
func (p *Proxy) describeSpotPrices(w io.Writer) error {
	type price struct {
		Type  string    `xml:"instanceType"`
		Zone  string    `xml:"availabilityZone"`
		Price float64   `xml:"spotPrice"`
		Time  time.Time `xml:"timestamp"`
	}
	var reply struct {
		Prices []price `xml:"spotPriceHistorySet>item"`
	}
	types, err := p.instanceTypes()
	if err != nil {
		return err
	}
	for _, t := range types {
		for _, zone := range []string{"a", "b", "c"} {
			reply.Prices = append(reply.Prices, price{t.Name, p.Moto.Region + zone, t.price() / 3, time.Now().UTC()})
		}
	}
	return writeXML(w, reply)
}

func (p *Proxy) getProducts(w io.Writer) error {
	types, err := p.instanceTypes()
	if err != nil {
		return err
	}
	var products []string
	for _, t := range types {
		products = append(products, fmt.Sprintf(`{"product": {"attributes": {"instanceType": %q}}, "terms": `+
			`{"OnDemand": {"a": {"priceDimensions": {"a": {"pricePerUnit": {"USD": "%f"}}}}}}}`, t.Name, t.price()))
	}
	return json.NewEncoder(w).Encode(map[string][]string{"PriceList": products})
}
