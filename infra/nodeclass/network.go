package nodeclass

// NetworkInterface is one network interface of an instance.
type NetworkInterface struct {
	// NetworkCardIndex is the index of the network card that has the interface.
	NetworkCardIndex *int `yaml:"networkCardIndex" tf:"networkCardIndex" validate:"required,min=0,max=2147483647"`
	// DeviceIndex is the index of the interface on its network card.
	DeviceIndex *int `yaml:"deviceIndex" tf:"deviceIndex" validate:"required,min=0,max=2147483647"`
	// InterfaceType is the type of the network interface. For device 0 of card 0 it must be `interface`.
	InterfaceType string `yaml:"interfaceType" tf:"interfaceType" validate:"required,oneof=interface efa-only"`
}

// ConnectionTracking has the idle timeouts of tracked connections.
type ConnectionTracking struct {
	// TCPEstablishedTimeout is the idle timeout of established TCP connections, in seconds.
	TCPEstablishedTimeout int `yaml:"tcpEstablishedTimeout" tf:"tcpEstablishedTimeout" validate:"omitempty,min=60,max=432000"`
	// UDPStreamTimeout is the idle timeout of UDP flows with more than one request and response, in seconds.
	UDPStreamTimeout int `yaml:"udpStreamTimeout" tf:"udpStreamTimeout" validate:"omitempty,min=60,max=180"`
	// UDPTimeout is the idle timeout of all other UDP flows, in seconds.
	UDPTimeout int `yaml:"udpTimeout" tf:"udpTimeout" validate:"omitempty,min=30,max=60"`
}
