package nodeclass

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
