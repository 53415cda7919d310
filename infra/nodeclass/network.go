package nodeclass

import (
	"errors"
	"fmt"

	"github.com/genhcl/genhcl/internal/check"
)

// NetworkInterface is one interface of an instance.
type NetworkInterface struct {
	// NetworkCardIndex is the card that it is on.
	NetworkCardIndex *int `yaml:"networkCardIndex" tf:"networkCardIndex" validate:"required,min=0,max=2147483647"`
	// DeviceIndex is its place on the card.
	DeviceIndex *int `yaml:"deviceIndex" tf:"deviceIndex" validate:"required,min=0,max=2147483647"`
	// InterfaceType is its kind. Device 0 of card 0 must be an `interface`.
	InterfaceType string `yaml:"interfaceType" tf:"interfaceType" validate:"required,oneof=interface efa-only"`
}

// ConnectionTracking holds idle timeouts, in seconds.
type ConnectionTracking struct {
	// TCPEstablishedTimeout is for established TCP connections, in seconds.
	TCPEstablishedTimeout int `yaml:"tcpEstablishedTimeout" tf:"tcpEstablishedTimeout" validate:"omitempty,min=60,max=432000"`
	// UDPStreamTimeout is for UDP flows with several exchanges.
	UDPStreamTimeout int `yaml:"udpStreamTimeout" tf:"udpStreamTimeout" validate:"omitempty,min=60,max=180"`
	// UDPTimeout is for other UDP flows.
	UDPTimeout int `yaml:"udpTimeout" tf:"udpTimeout" validate:"omitempty,min=30,max=60"`
}

func checkInterfaces(interfaces []NetworkInterface) error {
	types, withEFA := map[[2]int]string{}, map[int]bool{}
	err := check.Each(interfaces, func(n NetworkInterface) error {
		if n.NetworkCardIndex == nil || n.DeviceIndex == nil {
			return nil // which the tags report
		}
		card, device, isEFA := *n.NetworkCardIndex, *n.DeviceIndex, n.InterfaceType == "efa-only"
		if _, taken := types[[2]int{card, device}]; taken {
			return fmt.Errorf("device %d of card %d is listed twice", device, card)
		}
		if isEFA && withEFA[card] {
			return fmt.Errorf("card %d already has an efa-only interface", card)
		}
		types[[2]int{card, device}], withEFA[card] = n.InterfaceType, withEFA[card] || isEFA
		return nil
	})
	if err == nil && len(interfaces) > 0 && types[[2]int{}] != "interface" {
		return errors.New("needs a primary interface: card 0, device 0, of the type interface")
	}
	return err
}
